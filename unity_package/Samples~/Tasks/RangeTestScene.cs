using UnityEngine;

namespace Headwise.Samples
{
    /// <summary>Add this to an empty object and press Play. `headwise range` draws the results.</summary>
    [AddComponentMenu("Headwise/Tasks/Range Test")]
    public sealed class RangeTestScene : TaskScene
    {
        [Tooltip("The gains, and the trials at each.")]
        public RangeDesign design = new RangeDesign();

        [Tooltip("Sizes in degrees, speeds in degrees a second, and times in seconds.")]
        public GolfRules rules = new GolfRules();

        PuttingGreen green;

        protected override string Name => "range";
        protected override object[] Settings => new object[] { design, rules };

        protected override HeadTask Create(Notes notes)
        {
            var test = new RangeTest(design, rules, notes, participant, seed);
            green = new PuttingGreen(Stage, test);
            return test;
        }

        protected override void DrawTask() => green.Draw();
    }
}
