#if HAS_HEADWISE_VARJO
using System.Linq;
using Headwise;
using StandIn;
using Varjo.XR;
using static EyeTests;

static class VarjoTests
{
    [Test]
    public static void VarjoBatchesKeepEverySample()
    {
        VarjoBase.Allowed = true;
        Vec3 last = Vec3.Forward;
        var rig = new Rig();
        rig.ShowEye = row =>
        {
            foreach (double share in new[] { 0.5, 1 })
                VarjoBase.Queue.Add(new VarjoEyeTracking.GazeData
                {
                    captureTime = 1_000_000_000_000_000_000 + (long)((row.Time + (share - 1) / 90) * 1e9),
                    status = VarjoEyeTracking.GazeStatus.Valid,
                    gaze = new VarjoEyeTracking.GazeRay { forward = (last + (row.Gaze - last) * share).ToUnity() },
                });
            last = row.Gaze;
        };
        FollowsTheEye(rig);
        var times = new System.Collections.Generic.List<double>();
        rig.Tracker.Events.Sampled += (in Row row, in HeadSample _) => times.Add(row.GazeTime);
        rig.Run(1);
        Check.Same(180, times.Distinct().Count(), "the eye samples in a second");
        Check.Near(Player.Now, times.Last(), 0.001, "the last one's time");
        VarjoBase.Allowed = false;
        IsUnknownWhileTurning(rig, "not allowed in Varjo Base");
    }
}
#endif
