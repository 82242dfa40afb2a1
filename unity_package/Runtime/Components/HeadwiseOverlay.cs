using UnityEngine;

namespace Headwise
{
    /// <summary>
    /// Shows what the tracker sees, as text before the camera and a dot at the gaze, in a headset too.
    /// </summary>
    [AddComponentMenu("Headwise/Headwise Overlay")]
    public sealed class HeadwiseOverlay : TrackerListener
    {
        [Tooltip("A dot at the gaze draws the eye, so leave it off in a study.")]
        public bool showGaze = true;

        Stage stage;
        Caption readout;
        Figure dot;
        string lastGesture;
        double nextText;

        protected override void Subscribe(HeadEvents events)
        {
            events.Classified += Remember;
            stage = new Stage("Headwise overlay", tracker.transform);
            readout = stage.Text("Readout", 1.2, Color.white, 100);
            readout.Show(new Angles(0, -18));
            dot = stage.Disc("Gaze", 0.8, Color.cyan, 100);
        }

        protected override void Unsubscribe(HeadEvents events)
        {
            events.Classified -= Remember;
            stage.Dispose();
        }

        void Remember(HeadEvent finished)
        {
            if (finished.State == HeadState.HeadGesture) lastGesture = $"{finished.Shape}, {finished.Amplitude:0}°";
        }

        void Update()
        {
            if (tracker == null) return;
            HeadSample sample = tracker.Sample;
            dot.Show(showGaze ? new Angles(sample.EyeAzimuth, sample.EyeElevation) : Angles.Missing);
            if (Time.unscaledTimeAsDouble < nextText) return;
            nextText = Time.unscaledTimeAsDouble + 0.1;
            readout.Text = !tracker.enabled ? "Headwise is off: see the log"
                : $"{sample.State}   {sample.Speed:0}°/s   gesture {sample.GestureProbability:0.00}\n"
                + $"eye lag {1000 * sample.EyeLag:0} ms   last gesture: {lastGesture ?? "none"}\n"
                + tracker.Problem?.Replace(". ", ".\n");
        }
    }
}
