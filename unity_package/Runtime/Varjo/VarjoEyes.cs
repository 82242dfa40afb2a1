using System;
using System.Collections.Generic;
using UnityEngine;
using Varjo.XR;

[assembly: UnityEngine.Scripting.AlwaysLinkAssembly]  // no scene refers to this assembly, so it would be stripped

namespace Headwise
{
    /// <summary>
    /// A Varjo's eyes at their full rate. This empties the SDK's queue, so nothing else should read it.
    /// </summary>
    public sealed class VarjoEyes : IEyeSource
    {
        readonly ClockOffset trackerToPose = new ClockOffset();
        long origin;  // nanoseconds, which a double cannot hold
        bool loaded = true;

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.BeforeSceneLoad)]
        static void Register() => EyeTrackers.Register(EyeTracker.Varjo, () => new VarjoEyes());

        public string Problem
        {
            get
            {
                if (!loaded) return "Varjo's plug-in is not loaded.";
                if (!VarjoEyeTracking.IsGazeAllowed()) return "Varjo's eye tracking is not allowed in Varjo Base.";
                return VarjoEyeTracking.IsGazeCalibrated() ? null : "Varjo's eye tracking is not calibrated.";
            }
        }

        public void Read(double now, Quat head, List<EyeSample> samples)
        {
            if (!IsAvailable() || VarjoEyeTracking.GetGazeList(out List<VarjoEyeTracking.GazeData> batch) == 0) return;
            if (origin == 0) origin = batch[0].captureTime;
            trackerToPose.Observe(Seconds(batch[batch.Count - 1]), now);
            foreach (VarjoEyeTracking.GazeData data in batch)
                samples.Add(new EyeSample(
                    Seconds(data) + trackerToPose.Value,
                    data.status == VarjoEyeTracking.GazeStatus.Valid ? data.gaze.forward.ToHeadwise() : Vec3.Missing));
        }

        public void Dispose() { }

        double Seconds(VarjoEyeTracking.GazeData data) => (data.captureTime - origin) * 1e-9;

        bool IsAvailable()
        {
            try
            {
                return loaded && VarjoEyeTracking.IsGazeAvailable();
            }
            catch (DllNotFoundException)
            {
                return loaded = false;
            }
        }
    }
}
