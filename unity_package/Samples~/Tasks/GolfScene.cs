using System.Linq;
using UnityEngine;

namespace Headwise.Samples
{
    /// <summary>Add this to an empty object and press Play. Its recordings go straight into `headwise train`.</summary>
    [AddComponentMenu("Headwise/Tasks/Golf")]
    public sealed class GolfScene : TaskScene
    {
        [Tooltip("The blocks and trials.")]
        public GolfDesign design = new GolfDesign();

        [Tooltip("Sizes in degrees, speeds in degrees a second, and times in seconds.")]
        public GolfRules rules = new GolfRules();

        Golf golf;
        PuttingGreen green;
        Caption[] numbers;
        Figure quarry;

        protected override string Name => "golf";
        protected override object[] Settings => new object[] { design, rules };

        protected override HeadTask Create(Notes notes)
        {
            golf = new Golf(design, rules, notes, participant, seed);
            green = new PuttingGreen(Stage, golf);
            quarry = Stage.Disc("Quarry", 1.5, Color.white);
            numbers = Enumerable.Range(1, Golf.Sights).Select(i => Stage.Text("Number " + i, 2, Color.white)).ToArray();
            for (int i = 0; i < numbers.Length; i++) numbers[i].Text = (i + 1).ToString();
            return golf;
        }

        protected override void DrawTask()
        {
            green.Draw();
            quarry.Show(golf.Quarry);
            for (int i = 0; i < numbers.Length; i++)
                numbers[i].Show(i < golf.Scattered.Length ? golf.Scattered[i] : Angles.Missing);
        }
    }
}
