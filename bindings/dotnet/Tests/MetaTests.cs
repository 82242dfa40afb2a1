#if HAS_OCULUS_VR
using System.Linq;
using Headwise;
using StandIn;
using static EyeTests;

static class MetaTests
{
    static OVRPlugin.EyeGazeState MetaEye(Row row, float confidence)
    {
        Quat gaze = Quat.Facing(Angles.Of(row.Head * row.Gaze));
        var rightHanded =
            new OVRPlugin.Quatf { x = -(float)gaze.X, y = -(float)gaze.Y, z = (float)gaze.Z, w = (float)gaze.W };
        return new OVRPlugin.EyeGazeState
        {
            IsValid = true, Confidence = confidence, Pose = new OVRPlugin.Posef { Orientation = rightHanded },
        };
    }

    [Test]
    public static void MetaGazeCountsOnlyWithConfidence()
    {
        float confidence = 1;
        var rig = new Rig { ShowEye = row => Meta.Eyes = new[] { MetaEye(row, confidence), MetaEye(row, confidence) } };
        FollowsTheEye(rig);
        confidence = 0.2f;
        IsUnknownWhileTurning(rig, "sees no eye");
    }

    public static void MetaAsksOnceAndReportsARefusal()
    {
        Hardware.Model = "Oculus Quest";
        var rig = new Rig { ShowEye = row => Meta.Eyes = new[] { MetaEye(row, 1), MetaEye(row, 1) } };
        rig.Run(1);
        Check.Same("com.oculus.permission.EYE_TRACKING", Hardware.Requests.Single().Key, "the permission asked for");
        Hardware.Requests[0].Value();
        IsUnknownWhileTurning(rig, "was refused");
        Hardware.Granted.Add(Hardware.Requests.Single().Key);
        FollowsTheEye(rig);
    }
}
#endif
