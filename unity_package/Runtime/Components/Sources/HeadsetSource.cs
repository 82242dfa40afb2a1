using System.Collections.Generic;
using UnityEngine;
using UnityEngine.XR;

namespace Headwise
{
    /// <summary>
    /// Poses from the headset itself, in tracking space, so that moving or turning the rig is not a head movement.
    /// </summary>
    public sealed class HeadsetSource : IRowSource
    {
        readonly IEyeSource eyes;
        readonly IRowSource untilHeadset;
        readonly RowMerger merger = new RowMerger();
        readonly List<EyeSample> eyeSamples = new List<EyeSample>(256);
        InputDevice device;
        XRInputSubsystem subsystem;
        bool tracked, standingIn;

        /// <param name="eyes">May be null.</param>
        /// <param name="untilHeadset">Read until a headset appears; may be null.</param>
        public HeadsetSource(IEyeSource eyes, IRowSource untilHeadset = null)
        {
            this.eyes = eyes;
            this.untilHeadset = untilHeadset;
        }

        /// <summary>Whether one has been seen. It stays true if the headset drops out.</summary>
        public bool HasHeadset { get; private set; }

        public string Problem
        {
            get
            {
                if (!HasHeadset)
                    return "There is no headset. Turn on a provider in XR Plug-in Management, "
                        + "or set the input mode to Replay or Mouse And Keyboard.";
                if (!tracked) return "The headset is not being tracked.";
                return eyes == null ? null : eyes.Problem ?? "The tracker sees no eye. Is it worn and calibrated?";
            }
        }

        public void Read(double now, List<Row> rows)
        {
            if (!device.isValid) FindHeadset();
            if (!HasHeadset && untilHeadset != null)
            {
                standingIn = true;
                untilHeadset.Read(now, rows);
                return;
            }
            eyeSamples.Clear();
            if (standingIn)  // the headset's first pose must not be joined to the stand-in's last
            {
                standingIn = false;
                merger.Add(now, Quat.Missing, Vec3.Missing, eyeSamples, rows);
                merger.Interrupt();
            }
            tracked = TryGetPose(out Quat head, out Vec3 position);
            eyes?.Read(now, head, eyeSamples);
            merger.Add(now, head, position, eyeSamples, rows);
        }

        public bool TryGetPose(out Quat head, out Vec3 position)
        {
            (head, position) = (Quat.Missing, Vec3.Missing);
            if (device.TryGetFeatureValue(CommonUsages.isTracked, out bool isTracked) && !isTracked) return false;
            if (device.TryGetFeatureValue(CommonUsages.centerEyeRotation, out Quaternion rotation)
                || device.TryGetFeatureValue(CommonUsages.deviceRotation, out rotation))
                head = rotation.ToHeadwise();
            if (device.TryGetFeatureValue(CommonUsages.centerEyePosition, out Vector3 place)
                || device.TryGetFeatureValue(CommonUsages.devicePosition, out place))
                position = place.ToHeadwise();
            return head.IsRotation;
        }

        /// <summary>Keeps the next pose from being joined to the last.</summary>
        public void Interrupt() => merger.Interrupt();

        public void Dispose()
        {
            Follow(null);
            eyes?.Dispose();
            untilHeadset?.Dispose();
        }

        void FindHeadset()
        {
            device = InputDevices.GetDeviceAtXRNode(XRNode.Head);
            HasHeadset |= device.isValid;
            Follow(device.isValid ? device.subsystem : null);
        }

        void Follow(XRInputSubsystem next)
        {
            if (subsystem != null) subsystem.trackingOriginUpdated -= OnRecentred;
            subsystem = next;
            if (subsystem != null) subsystem.trackingOriginUpdated += OnRecentred;
        }

        void OnRecentred(XRInputSubsystem _) => merger.Interrupt();
    }
}
