// Stand-ins for the parts of Varjo's plug-in that Headwise uses.
using System.Collections.Generic;
using UnityEngine;

namespace Varjo.XR
{
    public class VarjoEyeTracking
    {
        public enum GazeStatus { Invalid, Adjust, Valid }

        public struct GazeRay { public Vector3 origin, forward; }

        public struct GazeData
        {
            public long frameNumber, captureTime;
            public GazeStatus status;
            public GazeRay gaze;
        }

        public static bool IsGazeAllowed() => StandIn.VarjoBase.Allowed;
        public static bool IsGazeAvailable() => StandIn.VarjoBase.Allowed;
        public static bool IsGazeCalibrated() => true;

        public static int GetGazeList(out List<GazeData> gazeData)
        {
            gazeData = new List<GazeData>(StandIn.VarjoBase.Queue);
            StandIn.VarjoBase.Queue.Clear();
            return gazeData.Count;
        }
    }
}

namespace StandIn
{
    public static class VarjoBase
    {
        public static readonly List<Varjo.XR.VarjoEyeTracking.GazeData> Queue =
            new List<Varjo.XR.VarjoEyeTracking.GazeData>();

        public static bool Allowed;
    }
}
