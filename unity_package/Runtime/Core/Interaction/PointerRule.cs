using System;

namespace Headwise
{
    /// <summary>A pointer that follows the eyes, until a Head Gesture takes it over for fine work.</summary>
    public sealed class PointerRule
    {
        const double Smoothing = 0.08, GazeMemory = 0.3;  // seconds

        Angles restingGaze = Angles.Missing, lastHead = Angles.Missing, origin = Angles.Missing;
        double lastTime;

        /// <summary>Degrees that the pointer moves for each degree of the head.</summary>
        public double Gain { get; set; } = 0.5;

        /// <summary>A jump of gaze by more degrees than this hands the pointer back to the eyes.</summary>
        public double Saccade { get; set; } = 3;

        /// <summary>In tracking space; missing until an eye has been seen. It holds through a blink.</summary>
        public Angles Position { get; private set; } = Angles.Missing;

        public bool IsRefining { get; private set; }

        /// <summary>Call this on <see cref="HeadEvents.HeadGaze"/>.</summary>
        public void HandBack() => IsRefining = false;

        public void Add(in HeadSample sample)
        {
            double elapsed = sample.Time > lastTime ? sample.Time - lastTime : 0;
            bool saccade = sample.Gaze.From(restingGaze).Length > Saccade;
            if (saccade || sample.Head.IsMissing) HandBack();
            if (saccade || sample.State == HeadState.Still || origin.IsMissing) origin = sample.Head;
            restingGaze = saccade ? sample.Gaze : Approach(restingGaze, sample.Gaze, elapsed / GazeMemory);

            if (IsRefining) Position += sample.Head.From(lastHead) * Gain;
            else if (sample.State == HeadState.HeadGesture && !saccade && !Position.IsMissing)
            {
                // It takes a moment to recognise a gesture, and what the head did meanwhile counts too.
                IsRefining = true;
                Position += sample.Head.From(origin) * Gain;
            }
            else Position = saccade ? sample.Gaze : Approach(Position, sample.Gaze, elapsed / Smoothing);
            (lastHead, lastTime) = (sample.Head, sample.Time);
        }

        static Angles Approach(Angles from, Angles to, double lags) =>
            to.IsMissing ? from : from.IsMissing ? to : from + to.From(from) * (1 - Math.Exp(-lags));
    }
}
