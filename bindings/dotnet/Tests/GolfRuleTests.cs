using System;
using System.Collections.Generic;
using System.Linq;
using Headwise;
using Headwise.Samples;

/// <summary>Each rule of the golf task and the range test, just inside and just outside its limit.</summary>
static class GolfRuleTests
{
    static readonly GolfRules Rules = new GolfRules();

    static Moment At(double gaze = 0, double speed = 0, double bearing = 0, double elapsed = 0.01) =>
        new Moment { Elapsed = elapsed, Gaze = new Angles(gaze, 0), HeadVelocity = Angles.Polar(speed, bearing) };

    static Fixation After(params Moment[] moments)
    {
        var fixation = new Fixation(Rules, default);
        foreach (Moment moment in moments) fixation.Add(moment);
        return fixation;
    }

    static Moment[] Steady(int steps, double speed = 0) => Enumerable.Repeat(At(0, speed), steps + 1).ToArray();

    [Test]
    public static void AFixationStartsInsideTheTargetAndLastsWithinTwiceItsArea()
    {
        Check.That(After(At(2.55)).IsHeld && !After(At(2.57)).IsHeld, "a start within 2.56 degrees");
        Check.That(After(At(0), At(3.61)).IsHeld && !After(At(0), At(3.63)).IsHeld, "a hold within 3.62");
        Check.That(!After(At(0), At(3.63), At(3)).IsHeld, "no new start outside the target");
        Check.That(!After(At(0), At(double.NaN)).IsHeld, "no hold without an eye");
    }

    [Test]
    public static void AFixationNeedsTheHeadUnderOneDegreeASecondFor200Milliseconds()
    {
        Check.That(After(Steady(20)).IsComplete && !After(Steady(19)).IsComplete, "200 ms, and not 190");
        Check.That(After(Steady(20, 0.99)).IsComplete && !After(Steady(20, 1)).IsComplete, "0.99 deg/s, and not 1");
        Check.That(!After(Steady(15).Append(At(0, 2)).Concat(Steady(15)).ToArray()).IsComplete, "a stir to reset it");
    }

    [Test]
    public static void VelocityIsTheFivePointFormula()
    {
        var velocity = new FivePointVelocity();
        double[] azimuths = { 178, 179, -179, -175, -168 };
        Angles[] found = azimuths.Select((azimuth, i) => velocity.Add(i * 0.01, new Angles(azimuth, -i))).ToArray();
        Check.That(found[3].IsMissing, "no velocity from four poses");
        Check.Near((192 + 185 - 179 - 178) / 0.06, found[4].Azimuth, 1e-6, "the azimuth's velocity");
        Check.Near(-100, found[4].Elevation, 1e-6, "the elevation's");
    }

    static Putt Pushed(double bearing, bool fixating = true)
    {
        var putt = new Putt(Rules, 1, 0);
        putt.Add(At(0, 10, bearing), fixating);
        return putt;
    }

    [Test]
    public static void TheBallMovesOnlyWithin45DegreesOfTheHoleAndUnderGaze()
    {
        foreach (double side in new[] { -1, 1 })
        {
            Check.That(Pushed(180 + side * 44.9).Ball.Azimuth < 2.56, "a move at 44.9 degrees");
            Check.Same(2.56, Pushed(180 + side * 45.1).Ball.Azimuth, "the ball at 45.1 degrees");
        }
        Check.Same(2.56, Pushed(180, false).Ball.Azimuth, "the ball without gaze");
    }

    [Test]
    public static void TheBallFollowsTheTrapezoidRuleTimesTheGain()
    {
        var putt = new Putt(Rules, 0.32, 90);
        putt.Add(At(0, 10, -90, 0.01), true);
        putt.Add(At(0, 30, -90, 0.02), true);
        Check.Near(2.56 - 0.32 * (5 * 0.01 + 20 * 0.02), putt.Ball.Elevation, 1e-12, "the ball's elevation");
    }

    /// <summary>Brings the ball to so far from the hole, with the head ending at that speed.</summary>
    static Putt Arrived(double distance, double speed)
    {
        var putt = new Putt(Rules, 2, 0);
        putt.Add(At(0, (2.56 - distance) / 2, 180, 2), true);
        putt.Add(At(0, speed / 2, 180, 0), true);
        return putt;
    }

    [Test]
    public static void TheBallIsHoledWithin026DegreesUnderHalfADegreeASecond()
    {
        Check.That(Arrived(0.259, 0).IsHoled && !Arrived(0.261, 0).IsHoled, "0.259 degrees, and not 0.261");
        Check.That(Arrived(0, 0.499).IsHoled && !Arrived(0, 0.501).IsHoled, "0.499 deg/s, and not 0.501");
    }

    [Test]
    public static void AFastBallRollsThroughTheHoleAndMustComeBack()
    {
        var putt = new Putt(Rules, 1, 0);
        for (int step = 0; step < 100; step++) putt.Add(At(0, 10, 180), true);
        putt.Add(At(), true);
        Check.That(!putt.IsHoled && putt.Ball.Azimuth < -0.26, "a ball beyond the hole");
    }

    /// <summary>A range test that has reached its first putt, and the markers so far.</summary>
    static (RangeTest, Notes) AtThePutt()
    {
        var notes = new Notes();
        var test = new RangeTest(new RangeDesign(), Rules, notes, 1);
        for (int step = 0; test.Phase != GolfPhase.Putt; step++)
            test.Step(new Moment { Elapsed = 0.01, Answer = Answer.Confirm });
        Check.Same("range_test block target putt", Markers(notes), "the first markers");
        return (test, notes);
    }

    public static string Markers(Notes notes)
    {
        var markers = new List<string>();
        while (notes.TakeMarker() is string marker) markers.Add(marker);
        return string.Join(" ", markers);
    }

    public static void Repeat(HeadTask task, int steps, Moment moment)
    {
        for (int step = 0; step < steps; step++) task.Step(moment);
    }

    [Test]
    public static void APuttSurvivesABlinkButNotLookingAway()
    {
        var (test, notes) = AtThePutt();
        Check.Same("head_gesture", notes.Label, "the label");
        Repeat(test, 50, At(double.NaN));
        Check.Same(("", null), (Markers(notes), notes.Label), "the markers and label after 500 ms");
        Repeat(test, 1, At(0));
        Repeat(test, 51, At(10));
        Check.Same("failed_gaze reset", Markers(notes), "the markers after 510 ms");
    }

    [Test]
    public static void APuttEndsAtTheTimeLimitAndTheResetWaitsForTheHead()
    {
        var (test, notes) = AtThePutt();
        Repeat(test, 1000, At());
        Check.Same("", Markers(notes), "the markers after 10 s");
        Repeat(test, 500, new Moment { Elapsed = 0.01, Head = new Angles(3.01, 0) });
        Check.Same("failed_time reset", Markers(notes), "the markers with the head 3.01 degrees off");
        Repeat(test, 41, new Moment { Elapsed = 0.01, Head = new Angles(2.99, 0) });
        Check.Same(("target", "2"), (Markers(notes), notes.Trial), "the next trial");
    }

    [Test]
    public static void TheReturnStrokeStartsOpposite()
    {
        var (test, _) = AtThePutt();
        Putt first = test.Putt;
        Angles start = first.Ball;
        Check.Near(0, Math.IEEERemainder(start.Bearing, 45), 1e-9, "the ball's direction from one of the eight");
        test.Step(At(0, 2.56 / test.Gain, start.Bearing + 180, 2));
        test.Step(At(0, 0, 0, 0));
        Repeat(test, 31, At());
        Check.That(first.IsHoled && test.Putt != first, "a second putt");
        Check.Near(0, (test.Putt.Ball + start).Length, 1e-9, "its ball's distance from the opposite edge");
    }

    [Test]
    public static void OrdersAreCounterbalanced()
    {
        string[] orders =
            Enumerable.Range(1, 12).Select(i => new string(Orders.Counterbalanced("abc".ToArray(), i))).ToArray();
        Check.That(orders.Distinct().Count() == 6 && orders.Take(6).SequenceEqual(orders.Skip(6)), "all six in turn");
        var gains = new double[] { 5, 1, 2, 3, 4 };
        Check.Same("3 4 5 2 1", string.Join(" ", Orders.FromTheMiddle(gains, 1)), "an odd participant's order");
        Check.Same("3 2 1 4 5", string.Join(" ", Orders.FromTheMiddle(gains, 2)), "an even one's");
    }

    [Test]
    public static void GazeMeetsTheStageWhereTheEyeIsLooking()
    {
        var viewpoint = new Viewpoint(new Vec3(1, 1.6, 0), 90);
        Vec3 target = viewpoint.Centre + new Angles(120, 10).Direction * 2, eye = new Vec3(1.05, 1.62, -0.08);
        Check.Near(0, viewpoint.Hit(eye, Angles.Of(target - eye)).AngleTo(new Angles(30, 10)), 1e-9, "the error");
    }

    [Test]
    public static void SettingsThatCannotWorkAreRefused()
    {
        Check.Refuses(() => new Golf(new GolfDesign { gains = new double[] { 0 } }, Rules, new Notes(), 1), "gains");
        Check.Refuses(() => new Golf(new GolfDesign(), Rules, new Notes(), 0), "participant");
        Check.Refuses(() => new Disks(new DiskDesign { directions = 0 }, new Notes(), 1), "a direction");
    }
}
