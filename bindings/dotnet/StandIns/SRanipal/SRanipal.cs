// Stand-ins for the parts of HTC's SRanipal SDK that Headwise uses, and for the runtime behind it.
using System;
using System.Runtime.InteropServices;
using StandIn;
using UnityEngine;

namespace ViveSR.anipal.Eye
{
    /// <summary>Places of bits in the mask.</summary>
    public enum SingleEyeDataValidity { SINGLE_EYE_DATA_GAZE_ORIGIN_VALIDITY, SINGLE_EYE_DATA_GAZE_DIRECTION_VALIDITY }

    public struct SingleEyeData
    {
        public ulong eye_data_validata_bit_mask;
        public Vector3 gaze_origin_mm, gaze_direction_normalized;

        public bool GetValidity(SingleEyeDataValidity validity) =>
            (eye_data_validata_bit_mask >> (int)validity & 1) == 1;
    }

    public struct VerboseData { public SingleEyeData left, right; }

    public struct EyeData
    {
        public bool no_user;
        public int frame_sequence, timestamp;
        public VerboseData verbose_data;
    }

    public struct EyeData_v2
    {
        public bool no_user;
        public int frame_sequence, timestamp;
        public VerboseData verbose_data;
    }

    public static class SRanipal_Eye
    {
        public delegate void CallbackBasic(ref EyeData data);

        public static int WrapperRegisterEyeDataCallback(IntPtr callback) => SRRuntime.Swap(0, IntPtr.Zero, callback);
        public static int WrapperUnRegisterEyeDataCallback(IntPtr callback) => SRRuntime.Swap(0, callback, IntPtr.Zero);
    }

    public static class SRanipal_Eye_v2
    {
        public delegate void CallbackBasic(ref EyeData_v2 data);

        public static int WrapperRegisterEyeDataCallback(IntPtr callback) => SRRuntime.Swap(1, IntPtr.Zero, callback);
        public static int WrapperUnRegisterEyeDataCallback(IntPtr callback) => SRRuntime.Swap(1, callback, IntPtr.Zero);
    }

    public class SRanipal_Eye_Framework : MonoBehaviour
    {
        public enum FrameworkStatus { STOP, START, WORKING, ERROR, NOT_SUPPORT }
        public enum SupportedEyeVersion { version1, version2 }

        public SupportedEyeVersion EnableEyeVersion = SupportedEyeVersion.version1;

        public static FrameworkStatus Status { get; protected set; }

        public void StartFramework()
        {
            Status = SRRuntime.Installed ? FrameworkStatus.WORKING : FrameworkStatus.ERROR;
            SRRuntime.Version = (int)EnableEyeVersion;
        }

        public void StopFramework() => Status = FrameworkStatus.STOP;

        void Start() => StartFramework();
        void OnDestroy() => StopFramework();
    }
}

namespace StandIn
{
    using ViveSR.anipal.Eye;

    public static class SRRuntime
    {
        static readonly IntPtr[] Callbacks = new IntPtr[2];

        public static bool Installed;
        internal static int Version;

        public static bool HasCallback => Callbacks[0] != IntPtr.Zero || Callbacks[1] != IntPtr.Zero;

        /// <summary>
        /// Calls back on the caller's thread, through the version that the framework was started with.
        /// </summary>
        public static void Deliver(int timestamp, VerboseData eyes)
        {
            IntPtr callback = Callbacks[Version];
            if (callback == IntPtr.Zero) return;
            if (SRanipal_Eye_Framework.Status != SRanipal_Eye_Framework.FrameworkStatus.WORKING) return;
            var first = new EyeData { timestamp = timestamp, verbose_data = eyes };
            var second = new EyeData_v2 { timestamp = timestamp, verbose_data = eyes };
            if (Version == 0) Marshal.GetDelegateForFunctionPointer<SRanipal_Eye.CallbackBasic>(callback)(ref first);
            else Marshal.GetDelegateForFunctionPointer<SRanipal_Eye_v2.CallbackBasic>(callback)(ref second);
        }

        internal static int Swap(int version, IntPtr expected, IntPtr next)
        {
            if (Callbacks[version] != expected) throw new InvalidOperationException("callbacks are out of step");
            Callbacks[version] = next;
            return 0;
        }
    }
}
