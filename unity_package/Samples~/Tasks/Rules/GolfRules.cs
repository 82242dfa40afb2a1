using System;

namespace Headwise.Samples
{
    /// <summary>
    /// In degrees and seconds. The first six are those of Hou et al. (2023), who give none of the rest.
    /// </summary>
    [Serializable]
    public sealed class GolfRules
    {
        public double targetRadius = 2.56;
        public double restingSpeed = 1;
        public double dwell = 0.2;
        public double directionTolerance = 45;
        public double holeRadius = 0.26;
        public double holingSpeed = 0.5;

        /// <summary>A putt fails if gaze is off the target, or lost, for longer. A blink is shorter.</summary>
        public double longestLookAway = 0.5;
        public double timeLimit = 10;
        public double feedbackTime = 0.3;
        public double resetRadius = 3;
    }

    /// <summary>A fixation starts inside the target, and lasts while gaze is within twice the target's area.</summary>
    public sealed class Fixation
    {
        readonly GolfRules rules;
        readonly Angles target;
        double steadyFor = double.NaN;

        public Fixation(GolfRules rules, Angles target) => (this.rules, this.target) = (rules, target);

        public bool IsHeld { get; private set; }

        /// <summary>Whether it has been held, with the head at rest, for the dwell time.</summary>
        public bool IsComplete => steadyFor >= rules.dwell - HeadTask.Instant;

        public void Add(in Moment now)
        {
            IsHeld = now.Gaze.AngleTo(target) <= rules.targetRadius * (IsHeld ? Math.Sqrt(2) : 1);
            bool steady = IsHeld && now.HeadVelocity.Length < rules.restingSpeed;
            steadyFor = !steady ? double.NaN : double.IsNaN(steadyFor) ? 0 : steadyFor + now.Elapsed;
        }
    }

    /// <summary>A ball that the head drives from the target's edge into the hole at its centre.</summary>
    public sealed class Putt
    {
        readonly GolfRules rules;
        readonly double gain;
        Angles lastVelocity;

        /// <param name="gain">The ball's velocity over the head's.</param>
        /// <param name="bearing">Where the ball starts: 0 right of the hole, 90 above it.</param>
        public Putt(GolfRules rules, double gain, double bearing)
        {
            (this.rules, this.gain) = (rules, gain);
            Ball = Angles.Polar(rules.targetRadius, bearing);
        }

        /// <summary>From the hole.</summary>
        public Angles Ball { get; private set; }
        public bool IsOverHole => Ball.Length <= rules.holeRadius;
        public bool IsHoled { get; private set; }

        public void Add(in Moment now, bool fixating)
        {
            Angles pushed = now.HeadVelocity * gain;
            // Over the hole there is no direction to it, so the ball rolls freely, and can roll out again.
            bool aimed =
                IsOverHole || Math.Abs(Angles.Wrap(pushed.Bearing - (Ball * -1).Bearing)) <= rules.directionTolerance;
            Angles velocity = fixating && aimed && !pushed.IsMissing ? pushed : default;
            Ball += (lastVelocity + velocity) * (now.Elapsed / 2);
            lastVelocity = velocity;
            IsHoled = fixating && IsOverHole && pushed.Length < rules.holingSpeed;
        }
    }
}
