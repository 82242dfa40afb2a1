// This is a sample because SRanipal has no assembly definition, so only scripts under Assets can see it.
// Importing it is all there is to do: the Headwise Tracker finds it.
#if UNITY_EDITOR_WIN || UNITY_STANDALONE_WIN
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;
using AOT;
using UnityEngine;
using ViveSR.anipal.Eye;
using Framework = ViveSR.anipal.Eye.SRanipal_Eye_Framework;

namespace Headwise
{
    /// <summary>A Vive Pro Eye's gaze at the full 120 Hz, from SRanipal's own thread, under version 1 or 2.</summary>
    public sealed class SRanipalEyes : IEyeSource
    {
        /// <summary>Seconds on a steady clock that any thread may read, which Unity's own is not.</summary>
        public static Func<double> HostClock = () => Stopwatch.GetTimestamp() / (double)Stopwatch.Frequency;

        // The SDK holds bare pointers to these, so they must never be collected.
        static readonly SRanipal_Eye.CallbackBasic Callback1 = OnEyeData;
        static readonly SRanipal_Eye_v2.CallbackBasic Callback2 = OnEyeData2;
        static readonly IntPtr Pointer1 = Marshal.GetFunctionPointerForDelegate(Callback1);
        static readonly IntPtr Pointer2 = Marshal.GetFunctionPointerForDelegate(Callback2);

        // One callback serves every tracker. The array is replaced whole, so the SDK's thread needs no lock.
        static volatile SRanipalEyes[] listeners = new SRanipalEyes[0];
        static Framework.SupportedEyeVersion? registered;
        static Framework framework;

        readonly EyeQueue queue = new EyeQueue();
        readonly Binocular binocular = new Binocular();
        bool warned;

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
        static void Register() => EyeTrackers.Register(EyeTracker.SRanipal, () => new SRanipalEyes());

        public SRanipalEyes() => listeners = listeners.Append(this).ToArray();

        public string Problem => Framework.Status == Framework.FrameworkStatus.WORKING ? null
            : $"SRanipal's status is {Framework.Status}. Is SR_Runtime running, and Enable Eye ticked?";

        // GetGazeRay is never used: when the framework is down, it reports a valid gaze straight ahead.
        public void Read(double now, Quat head, List<EyeSample> samples)
        {
            if (framework == null)
            {
                // A scene load can restart the framework between two reads, and the new one knows no callback.
                Unhook();
                framework = FindOrAddFramework();
            }
            bool working = Framework.Status == Framework.FrameworkStatus.WORKING;
            if (!working) Unhook();
            else if (registered == null) Hook(framework.EnableEyeVersion);
            queue.Drain(now, HostClock(), samples);
            if (warned || queue.TimestampsKeepTime) return;
            warned = true;
            UnityEngine.Debug.LogWarning(
                "SRanipal's timestamps do not keep time, as in SDK 1.1, so Headwise dates gaze by its arrival.");
        }

        public void Dispose()
        {
            listeners = listeners.Where(listener => listener != this).ToArray();
            if (listeners.Length == 0) Unhook();
        }

        static Framework FindOrAddFramework()
        {
#if UNITY_2023_1_OR_NEWER
            var found = UnityEngine.Object.FindAnyObjectByType<Framework>();
#else
            var found = UnityEngine.Object.FindObjectOfType<Framework>();
#endif
            return found != null ? found : new GameObject("SRanipal Eye Framework").AddComponent<Framework>();
        }

        static void Hook(Framework.SupportedEyeVersion version)
        {
            if (version == Framework.SupportedEyeVersion.version1)
                SRanipal_Eye.WrapperRegisterEyeDataCallback(Pointer1);
            else SRanipal_Eye_v2.WrapperRegisterEyeDataCallback(Pointer2);
            registered = version;
        }

        static void Unhook()
        {
            if (registered == Framework.SupportedEyeVersion.version1)
                SRanipal_Eye.WrapperUnRegisterEyeDataCallback(Pointer1);
            else if (registered != null) SRanipal_Eye_v2.WrapperUnRegisterEyeDataCallback(Pointer2);
            registered = null;
        }

        [MonoPInvokeCallback(typeof(SRanipal_Eye.CallbackBasic))]
        static void OnEyeData(ref EyeData data) => Deliver(data.timestamp, data.verbose_data);

        [MonoPInvokeCallback(typeof(SRanipal_Eye_v2.CallbackBasic))]
        static void OnEyeData2(ref EyeData_v2 data) => Deliver(data.timestamp, data.verbose_data);

        // This runs on the SDK's thread, where Unity may not be called.
        static void Deliver(int timestamp, VerboseData eyes)
        {
            double arrival = HostClock();
            foreach (SRanipalEyes listener in listeners)
                listener.queue.Add(timestamp, arrival, listener.binocular.Combine(Gaze(eyes.left), Gaze(eyes.right)));
        }

        // SRanipal's x points left.
        static Vec3 Gaze(SingleEyeData eye) =>
            eye.GetValidity(SingleEyeDataValidity.SINGLE_EYE_DATA_GAZE_DIRECTION_VALIDITY)
                ? new Vec3(-eye.gaze_direction_normalized.x, eye.gaze_direction_normalized.y,
                    eye.gaze_direction_normalized.z)
                : Vec3.Missing;
    }
}
#endif
