using System.Collections.Generic;
using UnityEngine;
using UnityEngine.XR;

namespace Headwise
{
    /// <summary>OpenXR's eye gaze, once a frame. Its feature is found by name, so this needs no package.</summary>
    public sealed class OpenXREyes : IEyeSource
    {
        static readonly InputFeatureUsage<Quaternion> GazeRotation = new InputFeatureUsage<Quaternion>("gazeRotation");

        readonly List<InputDevice> devices = new List<InputDevice>();
        double nextSearch = double.MinValue;
        bool found;

        public OpenXREyes()
        {
            if (SystemInfo.deviceModel.Contains("Quest")) EyePermission.Ask();
        }

        public string Problem => EyePermission.Refusal ?? (found ? null
            : "OpenXR has no gaze device: add the Eye Gaze Interaction Profile in its settings. "
            + "For a Vive Pro Eye with SRanipal, import Headwise's SRanipal sample.");

        public void Read(double now, Quat head, List<EyeSample> samples)
        {
            if (!found && now >= nextSearch)
            {
                nextSearch = now + 1;
                InputDevices.GetDevicesWithCharacteristics(InputDeviceCharacteristics.EyeTracking, devices);
            }
            found = false;
            foreach (InputDevice device in devices)
            {
                if (!device.TryGetFeatureValue(GazeRotation, out Quaternion gaze)) continue;
                found = true;
                bool seen = device.TryGetFeatureValue(CommonUsages.isTracked, out bool tracked) && tracked;
                samples.Add(
                    new EyeSample(now, seen ? head.Inverse * (gaze.ToHeadwise() * Vec3.Forward) : Vec3.Missing));
                return;
            }
        }

        public void Dispose() { }
    }
}
