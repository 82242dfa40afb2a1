using System;

namespace Headwise
{
    public delegate void RowHandler(in Row row, in HeadSample sample);

    /// <summary>Turns a classifier's samples and a detector's reports into C# events.</summary>
    public sealed class HeadEvents
    {
        /// <summary>
        /// Every gesture looks like Head-Gaze until there is evidence, so that state must last a while.
        /// </summary>
        public const double HeadGazeWait = 0.25;

        /// <summary>The state as it is now, with no waiting: see <see cref="HeadGazeWait"/>.</summary>
        public event Action<HeadState> StateChanged;

        /// <summary>The head is following the eyes, or has just done so briefly.</summary>
        public event Action HeadGaze;

        public event Action HeadGesture;

        /// <summary>Follows every <see cref="HeadGesture"/>, even if tracking stops first.</summary>
        public event Action HeadGestureEnded;

        /// <summary>A stroke's direction is known, while it is still under way.</summary>
        public event Action<Stroke> Stroke;

        /// <summary>A stroke, nod or shake has been judged whole, and is a gesture.</summary>
        public event Action<Verdict> Confirmed;

        /// <summary>A stroke that began as a gesture has been judged whole, and is none.</summary>
        public event Action<Verdict> Withdrawn;

        /// <summary>Once for each that is confirmed, soon after its first full cycle.</summary>
        public event Action Nod, Shake;

        /// <summary>A movement has ended: the same event that `headwise classify` writes.</summary>
        public event Action<HeadEvent> Classified;

        /// <summary>From the detector: the same movements that `headwise detect` writes.</summary>
        public event Action<Movement> MovementOnset, MovementOffset;

        /// <summary>Every row, after the events that it caused.</summary>
        public event RowHandler Sampled;

        /// <summary>Every row, last of all, so that it is recorded with whatever a handler has noted.</summary>
        public event RowHandler Settled;

        readonly Action<Exception> report;
        double headGazeSince, confirmedUntil = double.NaN;
        bool toldHeadGaze;
        int toldStrokes;

        /// <param name="report">Takes what a handler throws, so that no sample is lost. Null lets it through.</param>
        public HeadEvents(Action<Exception> report = null) => this.report = report;

        public HeadSample Latest { get; private set; } = HeadSample.Nothing;

        public void Add(in HeadSample sample)
        {
            HeadState before = Latest.State;
            Latest = sample;
            if (sample.State != before)
            {
                headGazeSince = sample.Time;
                if (sample.State == HeadState.HeadGaze) toldHeadGaze = false;
                toldStrokes = 0;
                if (before == HeadState.HeadGesture) Raise(HeadGestureEnded);
                Raise(StateChanged, sample.State);
                if (sample.State == HeadState.HeadGesture) Raise(HeadGesture);
            }
            if (sample.State == HeadState.HeadGesture) FollowGesture(sample);
            if (sample.State == HeadState.HeadGaze) FollowHeadGaze(sample);
        }

        public void Add(in HeadEvent finished)
        {
            // A brief one was over before the wait was. One that a gesture has followed since is old news.
            bool latest = !(finished.Offset <= confirmedUntil && confirmedUntil <= Latest.Time);
            if (finished.State == HeadState.HeadGaze && latest && !toldHeadGaze && Latest.State == HeadState.Still)
            {
                toldHeadGaze = true;
                Raise(HeadGaze);
            }
            Raise(Classified, finished);
        }

        public void Add(in Verdict verdict)
        {
            Raise(verdict.Confirmed ? Confirmed : Withdrawn, verdict);
            if (!verdict.Confirmed) return;
            confirmedUntil = verdict.Offset;
            if (verdict.Shape >= GestureShape.Nod) Raise(verdict.Shape == GestureShape.Nod ? Nod : Shake);
        }

        public void Add(in Movement movement) => Raise(movement.Ended ? MovementOffset : MovementOnset, movement);

        public void EndRow(in Row row)
        {
            Raise(Sampled, row);
            Raise(Settled, row);
        }

        void FollowGesture(in HeadSample sample)
        {
            if (sample.Strokes <= toldStrokes || float.IsNaN(sample.Bearing)) return;
            toldStrokes = sample.Strokes;
            Raise(Stroke, new Stroke(sample.Strokes, sample.Bearing));
        }

        void FollowHeadGaze(in HeadSample sample)
        {
            if (toldHeadGaze || sample.Time - headGazeSince < HeadGazeWait || sample.GestureProbability >= 0.5) return;
            toldHeadGaze = true;
            Raise(HeadGaze);
        }

        void Raise(Action handlers)
        {
            try { handlers?.Invoke(); }
            catch (Exception error) when (report != null) { report(error); }
        }

        void Raise<T>(Action<T> handlers, T value)
        {
            try { handlers?.Invoke(value); }
            catch (Exception error) when (report != null) { report(error); }
        }

        void Raise(RowHandler handlers, in Row row)
        {
            try { handlers?.Invoke(row, Latest); }
            catch (Exception error) when (report != null) { report(error); }
        }
    }
}
