#if !UNITY_ANDROID
using System;
using System.Linq;
using System.Threading;
using Headwise;
using StandIn;
using UnityEngine;
using ViveSR.anipal.Eye;
using static EyeTests;

static class SRanipalTests
{
    static SingleEyeData Raw(Vec3 gaze, ulong mask = 31) => new SingleEyeData
    {
        eye_data_validata_bit_mask = mask, gaze_direction_normalized = new Vec3(-gaze.X, gaze.Y, gaze.Z).ToUnity(),
    };

    static Rig Vive()
    {
        SRRuntime.Installed = true;
        SRanipalEyes.HostClock = () => Player.Now + 1000;
        return new Rig
        {
            ShowEye = row => SRRuntime.Deliver(
                (int)(row.Time * 1000), new VerboseData { left = Raw(row.Gaze), right = Raw(row.Gaze) }),
        };
    }

    [Test]
    public static void SRanipalNeedsNoSettingUp()
    {
        FollowsTheEye(Vive());
        Player.Stop();
        Check.That(!SRRuntime.HasCallback, "no callback left with the SDK");
    }

    [Test]
    public static void SRanipalIsPreferredEvenIfItStartsLater()
    {
        SRanipalEyes.HostClock = () => Player.Now;
        var rig = new Rig();
        Action<Row> openXR = rig.ShowEye;
        SingleEyeData aside = Raw(new Angles(20, 0).Direction);
        rig.ShowEye = row =>
        {
            openXR(row);
            SRRuntime.Deliver((int)(row.Time * 1000), new VerboseData { left = aside, right = aside });
        };
        rig.Run(1);
        Check.Near(0, rig.Tracker.Sample.EyeAzimuth, 0.5, "OpenXR's eye");
        SRRuntime.Installed = true;
        Player.All<SRanipal_Eye_Framework>().Single().StartFramework();
        rig.Run(1);
        Check.Near(20, rig.Tracker.Sample.EyeAzimuth, 0.5, "SRanipal's eye");
    }

    [Test]
    public static void SRanipalThatNeverStartedGivesNoGaze()
    {
        Rig rig = Vive();
        SRRuntime.Installed = false;
        IsUnknownWhileTurning(rig, "SRanipal's status is ERROR");
    }

    [Test]
    public static void SRanipalMayStopAndStartAgainUnderTheOtherVersion()
    {
        Rig rig = Vive();
        rig.Run(1);
        var framework = Player.All<SRanipal_Eye_Framework>().Single();
        framework.StopFramework();
        IsUnknownWhileTurning(rig, "SRanipal's status is STOP");
        Check.That(!SRRuntime.HasCallback, "no callback while it is stopped");
        framework.EnableEyeVersion = SRanipal_Eye_Framework.SupportedEyeVersion.version2;
        framework.StartFramework();
        FollowsTheEye(rig);
    }

    [Test]
    public static void AnEyeCountsOnlyWithItsDirectionBit()
    {
        Rig rig = Vive();
        (ulong left, ulong right) masks = (31, 31);
        rig.ShowEye = row => SRRuntime.Deliver((int)(row.Time * 1000), new VerboseData
        {
            left = Raw(new Angles(masks.left == 31 ? 3 : -30, 0).Direction, masks.left),
            right = Raw(new Angles(-1, 0).Direction, masks.right),
        });
        rig.Run(1);
        Check.Near(1, rig.Tracker.Sample.EyeAzimuth, 0.01, "both eyes' gaze");
        masks = (29, 2);
        rig.Run(1);
        Check.Near(1, rig.Tracker.Sample.EyeAzimuth, 0.01, "one eye's gaze");
        masks = (25, 8);
        rig.Run(1);
        Check.That(rig.Tracker.Sample.Gaze.IsMissing, "no gaze from no eye");
    }

    [Test]
    public static void StoppingIsSafeWhileTheEyeThreadDelivers()
    {
        SRRuntime.Installed = true;
        bool done = false;
        var eyes = new VerboseData { left = Raw(Vec3.Forward), right = Raw(Vec3.Forward) };
        var thread = new Thread(() =>
        {
            for (int stamp = 0; !Volatile.Read(ref done); stamp += 8) SRRuntime.Deliver(stamp, eyes);
        }) { IsBackground = true };
        thread.Start();
        for (int play = 0; play < 20; play++)
        {
            var rig = new Rig { ShowEye = _ => { } };
            var second = new GameObject("Second").AddComponent<HeadwiseTracker>();
            for (int wait = 0; !(rig.Tracker.Pose.Gaze.IsDirection && second.Pose.Gaze.IsDirection); wait++)
            {
                Check.That(wait < 5000, "samples from the thread, at both trackers");
                Thread.Sleep(1);
                rig.Frame();
            }
            Player.Stop();
            GC.Collect();
            Check.That(!SRRuntime.HasCallback, "no callback left with the SDK");
        }
        Volatile.Write(ref done, true);
        thread.Join();
    }
}
#endif
