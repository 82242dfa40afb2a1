using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace Headwise.Samples
{
    [Serializable]
    public sealed class GolfDesign
    {
        public double[] gains = { 0.08, 0.32, 1.73 };
        public int trialsPerGain = 25;

        /// <summary>Targets lie on a square grid of so many a side, out to so many degrees.</summary>
        public int gridSide = 5;
        public double gridReach = 30;

        /// <summary>
        /// A last block of Head-Gaze of kinds that golf lacks, which a model would take for gestures.
        /// </summary>
        public bool freeViewingAndPursuit = true;
        public int viewingTrials = 6;
        public double viewingSeconds = 15;
    }

    /// <summary>The task of Hou et al. (2023), which labels its own data.</summary>
    public sealed class Golf : PuttingTask
    {
        public const int Sights = 12;

        readonly GolfDesign design;

        public Golf(GolfDesign design, GolfRules rules, Notes notes, int participant, int seed = 0)
            : base(rules, design.gains, notes, participant, seed)
        {
            Require(design.gridSide >= 1 && design.trialsPerGain >= 1, "there must be a target, and a trial");
            this.design = design;
        }

        /// <summary>Where each numbered thing is during free viewing; otherwise empty.</summary>
        public Angles[] Scattered { get; private set; } = new Angles[0];

        /// <summary>The thing to follow during pursuit; otherwise missing.</summary>
        public Angles Quarry { get; private set; } = Angles.Missing;

        protected override IEnumerator Script()
        {
            var steps = Enumerable.Range(0, design.gridSide)
                .Select(i => design.gridReach * (2 * i - design.gridSide + 1) / Math.Max(design.gridSide - 1, 1));
            List<Angles> grid = steps.SelectMany(x => steps.Select(y => new Angles(x, y))).ToList();
            foreach (double gain in Orders.Counterbalanced(design.gains, Participant))
            {
                yield return Introduce(Instructions);
                foreach (Angles target in Orders.Shuffled(grid, Random).Take(design.trialsPerGain))
                    yield return Trial(target, gain);
            }
            if (design.freeViewingAndPursuit)
            {
                yield return Introduce(
                    "Look through the numbers in any order, and follow the moving dot.\nMove your head as you like.");
                for (int trial = 0; trial < design.viewingTrials; trial++)
                {
                    (Notes.Trial, Notes.Label) = (Text(++Trials), HeadGaze);
                    Notes.Mark(Notes.Condition = trial % 2 == 0 ? "free_viewing" : "pursuit");
                    yield return trial % 2 == 0 ? View() : Pursue();
                }
            }
            yield return Thank();
        }

        IEnumerator View()
        {
            Scattered =
                Enumerable.Range(0, Sights).Select(_ => new Angles(Between(-65, 65), Between(-30, 30))).ToArray();
            yield return Wait(design.viewingSeconds);
            Scattered = new Angles[0];
        }

        /// <summary>A figure whose speed keeps changing, from a crawl to about 35 degrees a second.</summary>
        IEnumerator Pursue()
        {
            double across = Between(0.3, 0.8) * (Random.Next(2) * 2 - 1), up = Between(0.3, 0.8);
            for (double time = 0; time < design.viewingSeconds; time += Now.Elapsed)
            {
                Quarry = new Angles(40 * Math.Sin(across * time), 20 * Math.Sin(up * time));
                yield return null;
            }
            Quarry = Angles.Missing;
        }

        double Between(double low, double high) => low + (high - low) * Random.NextDouble();
    }
}
