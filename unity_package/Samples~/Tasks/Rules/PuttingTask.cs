using System.Collections;
using System.Linq;

namespace Headwise.Samples
{
    public enum GolfPhase { None, Target, Putt, Holed, Reset }

    /// <summary>The four phases of a golf trial, which the golf task and the range test share.</summary>
    public abstract class PuttingTask : HeadTask
    {
        protected const string Instructions =
            "Look at the target, and hold still.\nKeep your eyes on the hole, and turn your head to putt the ball.\n"
            + "Then face forward, to put the white dot on the black one.";

        Fixation fixation;
        string outcome;
        double seconds;

        protected PuttingTask(GolfRules rules, double[] gains, Notes notes, int participant, int seed)
            : base(notes, participant, seed)
        {
            Require(gains.Length > 0 && gains.All(gain => gain > 0), "there must be gains, all above 0");
            Require(rules.holeRadius > 0 && rules.targetRadius > rules.holeRadius, "the hole must fit in the target");
            Rules = rules;
        }

        public GolfRules Rules { get; }
        public GolfPhase Phase { get; private set; }
        public Angles Target { get; private set; }
        public double Gain { get; private set; }

        /// <summary>The one under way, or the last.</summary>
        public Putt Putt { get; private set; }
        public bool IsFixated => fixation != null && fixation.IsHeld;

        protected int Trials { get; set; }

        protected static string ConditionOf(double gain) => "gain_" + Text(gain);

        protected IEnumerator Trial(Angles target, double gain)
        {
            (Target, Gain, fixation) = (target, gain, new Fixation(Rules, target));
            (Notes.Trial, Notes.Condition) = (Text(++Trials), ConditionOf(gain));
            int bearing = 45 * Random.Next(8);
            (string outcome, object seconds) first = (null, null), second = (null, null);

            yield return Acquire();
            bool acquired = fixation.IsComplete;
            if (acquired)
            {
                yield return Play("putt", bearing);
                first = (outcome, seconds);
            }
            if (first.outcome == "holed")
            {
                yield return Play("return", bearing + 180);
                second = (outcome, seconds);
            }
            Report(
                ("trial", Trials), ("gain", gain), ("azimuth", target.Azimuth), ("elevation", target.Elevation),
                ("ball_direction", bearing), ("acquired", acquired), ("putt", first.outcome),
                ("putt_time", first.seconds), ("return", second.outcome), ("return_time", second.seconds));
            yield return Reset();
        }

        IEnumerator Acquire()
        {
            (Phase, Notes.Label) = (GolfPhase.Target, HeadGaze);
            Notes.Mark("target");
            for (double waited = 0; !fixation.IsComplete && waited < Rules.timeLimit; waited += Now.Elapsed)
            {
                yield return null;
                fixation.Add(Now);
            }
            if (!fixation.IsComplete) Notes.Mark("failed_time");
        }

        IEnumerator Play(string marker, double bearing)
        {
            (Phase, Putt, outcome, seconds) = (GolfPhase.Putt, new Putt(Rules, Gain, bearing), null, 0);
            Notes.Mark(marker);
            for (double away = 0; outcome == null;)
            {
                // While the eyes are elsewhere, the head may well be following them.
                Notes.Label = fixation.IsHeld ? HeadGesture : null;
                yield return null;
                bool wasOverHole = Putt.IsOverHole;
                fixation.Add(Now);
                Putt.Add(Now, fixation.IsHeld);
                if (wasOverHole && !Putt.IsOverHole) Notes.Mark("overshoot");
                seconds += Now.Elapsed;
                away = fixation.IsHeld ? 0 : away + Now.Elapsed;
                if (Putt.IsHoled) outcome = "holed";
                else if (away > Rules.longestLookAway + Instant) outcome = "failed_gaze";
                else if (seconds > Rules.timeLimit + Instant) outcome = "failed_time";
            }
            Notes.Label = null;
            Notes.Mark(outcome);
            if (!Putt.IsHoled) yield break;
            Phase = GolfPhase.Holed;
            for (double shown = 0; shown < Rules.feedbackTime; shown += Now.Elapsed)
            {
                yield return null;
                fixation.Add(Now);
            }
        }

        // It has no label: looking back is Head-Gaze, but lining the head up with the eyes held is a gesture.
        IEnumerator Reset()
        {
            (Phase, Notes.Label) = (GolfPhase.Reset, null);
            Notes.Mark("reset");
            for (double held = 0; held < 2 * Rules.dwell;)
            {
                yield return null;
                held = Now.Head.Length <= Rules.resetRadius ? held + Now.Elapsed : 0;
            }
            Phase = GolfPhase.None;
        }
    }
}
