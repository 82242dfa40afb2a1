using System;

namespace Headwise
{
    /// <summary>Runs rows through a classifier and a detector, which it owns, and raises what they find.</summary>
    public sealed class HeadPipeline : IDisposable
    {
        readonly IClassifier classifier;
        readonly HeadEvents events;

        /// <param name="detector">May be null.</param>
        public HeadPipeline(IClassifier classifier, MovementDetector detector, HeadEvents events)
        {
            this.classifier = classifier;
            this.events = events;
            Detector = detector;
        }

        public MovementDetector Detector { get; }

        public void Push(in Row row)
        {
            Row rounded = row.Rounded();
            HeadSample sample = classifier.Push(rounded);
            Movement movement = default;
            bool reported = Detector != null && Detector.PushAndTake(rounded, out movement);
            events.Add(sample);
            RaiseClassified();
            if (reported)
            {
                events.Add(movement);
                RaiseMovements();
            }
            events.EndRow(rounded);
        }

        /// <summary>Ends the movement under way, with its events. Pushing may go on afterwards.</summary>
        public void Finish()
        {
            events.Add(HeadSample.Nothing);
            classifier.Finish();
            Detector?.Finish();
            RaiseClassified();
            RaiseMovements();
        }

        public void Dispose()
        {
            Detector?.Dispose();
            classifier.Dispose();
        }

        void RaiseClassified()
        {
            while (classifier.TryTakeVerdict(out Verdict verdict)) events.Add(verdict);
            while (classifier.TryTakeEvent(out HeadEvent finished)) events.Add(finished);
        }

        void RaiseMovements()
        {
            while (Detector != null && Detector.TryTakeMovement(out Movement movement)) events.Add(movement);
        }
    }
}
