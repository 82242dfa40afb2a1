using UnityEngine;

namespace Headwise.Samples
{
    /// <summary>Draws a golf trial.</summary>
    sealed class PuttingGreen
    {
        readonly PuttingTask task;
        readonly Figure target, centre, hole, ball, flash, home, nose;

        public PuttingGreen(Stage stage, PuttingTask task)
        {
            this.task = task;
            GolfRules rules = task.Rules;
            target = stage.Disc("Target", 2 * rules.targetRadius, new Color(0.5f, 0.5f, 0.5f));
            centre = stage.Disc("Centre", rules.targetRadius, Color.white, 1);
            flash = stage.Disc("Holed", 5 * rules.holeRadius, new Color(1, 0.85f, 0.2f), 2);
            hole = stage.Disc("Hole", 3 * rules.holeRadius, Color.black, 3);
            ball = stage.Disc("Ball", 2 * rules.holeRadius, Color.white, 4);
            home = stage.Disc("Home", 2 * rules.resetRadius, Color.black);
            nose = stage.Disc("Head", 1.5, Color.white, 1);
        }

        public void Draw()
        {
            GolfPhase phase = task.Phase;
            bool putting = phase == GolfPhase.Putt || phase == GolfPhase.Holed;
            Angles place = putting || phase == GolfPhase.Target ? task.Target : Angles.Missing;
            target.Show(place);
            centre.Show(place);
            centre.Colour = task.IsFixated ? new Color(0.1f, 0.7f, 0.2f) : Color.white;
            hole.Show(putting ? place : Angles.Missing);
            flash.Show(phase == GolfPhase.Holed ? place : Angles.Missing);
            // The ball's offset is a visual angle at the target, where a degree of azimuth may be a shorter one.
            ball.Show(
                phase == GolfPhase.Putt ? Angles.Of(Quat.Facing(place) * task.Putt.Ball.Direction) : Angles.Missing);
            home.Show(phase == GolfPhase.Reset ? default : Angles.Missing);
            nose.Show(phase == GolfPhase.Reset ? task.Now.Head : Angles.Missing);
        }
    }
}
