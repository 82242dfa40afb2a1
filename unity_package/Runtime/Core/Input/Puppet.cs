using System;
using System.Collections.Generic;

namespace Headwise
{
    /// <summary>
    /// A head and eyes that move as they are told, closely enough like a person's for the real classifier: the eyes
    /// lead a look and hold still through a gesture. It is for development, and no model of anyone.
    /// </summary>
    public sealed class Puppet
    {
        const double Step = 1.0 / 120, LongestCatchUp = 0.25;
        const double EyeReach = 45, HighestHead = 80, EyeNoise = 0.06;
        const double SmallestSaccade = 1.5, SaccadePause = 0.15;

        readonly Random random;
        readonly Queue<(Angles turn, double seconds)> strokes = new Queue<(Angles, double)>();
        readonly Angles[] neck = new Angles[3];  // lags in a row, which give a turn a bell-shaped speed
        Angles target, gaze, saccadeFrom, saccadeTo, aim, strokeOffset;
        double time = double.NaN, saccadeAge = 1, strokeAge, neckLag = 0.05;

        public Puppet(int seed = 0) => random = new Random(seed);

        public Vec3 Position { get; set; }
        public Angles Head => neck[neck.Length - 1] + strokeOffset;

        /// <summary>Where the eyes were last told to look.</summary>
        public Angles Target => target;

        public bool IsGesturing => strokes.Count > 0;

        /// <summary>Head-Gaze: the eyes go there, and the head follows.</summary>
        public void Look(Angles way)
        {
            Glance(way);
            aim = target;
            neckLag = 0.075;
        }

        /// <summary>The eyes go there alone.</summary>
        public void Glance(Angles way) => target = Upright(way);

        /// <summary>Head Gesture: the head turns by so much, and the eyes stay on their target.</summary>
        public void Turn(Angles by)
        {
            Angles away = aim + by - target;
            aim = Upright(target + away * Math.Min(1, EyeReach / Math.Max(away.Length, 1)));
            neckLag = 0.05;
        }

        /// <summary>A brisk stroke with the eyes held, after any that are waiting.</summary>
        public void Stroke(Angles turn, double seconds) => strokes.Enqueue((turn, seconds));

        /// <summary>Out, and more slowly back.</summary>
        public void Swipe(StrokeDirection direction, double degrees = 15)
        {
            Stroke(Angles.Polar(degrees, 90 * (int)direction), 0.4);
            Stroke(Angles.Polar(-degrees, 90 * (int)direction), 0.6);
        }

        public void Nod()
        {
            foreach (double degrees in new[] { -12, 12, -9, 9 }) Stroke(new Angles(0, degrees), 0.25);
        }

        public void Shake()
        {
            foreach (double degrees in new[] { -9, 18, -18, 9 }) Stroke(new Angles(degrees, 0), 0.25);
        }

        /// <summary>Adds a row for each 120 Hz step up to <paramref name="now"/>.</summary>
        public void Advance(double now, List<Row> rows)
        {
            if (!(Math.Abs(now - time) < LongestCatchUp)) time = now - Step;
            while (time + Step <= now + 1e-9)
            {
                time += Step;
                MoveHead();
                MoveEyes();
                Quat head = Quat.Facing(Head);
                Vec3 seen = (gaze + new Angles(Noise(), Noise())).Direction;
                rows.Add(new Row(time, head, Position, head.Inverse * seen, time));
            }
        }

        void MoveHead()
        {
            for (int i = 0; i < neck.Length; i++)
                neck[i] += ((i == 0 ? aim : neck[i - 1]) - neck[i]) * (Step / neckLag);
            if (strokes.Count == 0) return;
            var (turn, seconds) = strokes.Peek();
            strokeOffset += turn * (Ease((strokeAge + Step) / seconds) - Ease(strokeAge / seconds));
            strokeAge += Step;
            if (strokeAge < seconds) return;
            strokes.Dequeue();
            for (int i = 0; i < neck.Length; i++) neck[i] += strokeOffset;
            (aim, strokeOffset, strokeAge) = (aim + strokeOffset, default, 0);
        }

        void MoveEyes()
        {
            double duration = 0.025 + 0.0025 * (saccadeTo - saccadeFrom).Length;
            Angles error = target - gaze;
            saccadeAge += Step;
            if (saccadeAge < duration + Step)
                gaze = saccadeFrom + (saccadeTo - saccadeFrom) * Ease(saccadeAge / duration);
            else if (error.Length > SmallestSaccade && saccadeAge > duration + SaccadePause)
                (saccadeFrom, saccadeTo, saccadeAge) = (gaze, target, 0);
            else if (error.Length < 4 * SmallestSaccade)
                gaze += error * (Step / 0.06);
        }

        double Noise() => EyeNoise * 2 * (random.NextDouble() + random.NextDouble() + random.NextDouble() - 1.5);

        static Angles Upright(Angles way) =>
            new Angles(way.Azimuth, Math.Max(-HighestHead, Math.Min(HighestHead, way.Elevation)));

        // The share of a minimum-jerk movement that is done after a share of its time.
        static double Ease(double t) => t >= 1 ? 1 : t * t * t * (10 + t * (6 * t - 15));
    }
}
