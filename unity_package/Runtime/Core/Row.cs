using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Headwise
{
    /// <summary>
    /// The latest head pose and eye sample, in seconds and metres: one row of a recording.
    /// A time that repeats the row before means that its stream has nothing new.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Row
    {
        /// <summary>How finely a recording keeps each kind of value: so many steps to a unit.</summary>
        internal const long TimeSteps = 1_000_000, PositionSteps = 1_000_000, UnitSteps = 100_000_000;

        public double Time;

        /// <summary>In tracking space; missing while tracking is lost.</summary>
        public Quat Head;

        /// <summary>In tracking space; may be missing.</summary>
        public Vec3 Position;

        /// <summary>A direction in the head's frame; missing while the eye is lost.</summary>
        public Vec3 Gaze;

        public double GazeTime;

        public Row(double time, Quat head, Vec3 position, Vec3 gaze, double gazeTime)
        {
            Time = time;
            Head = head;
            Position = position;
            Gaze = gaze;
            GazeTime = gazeTime;
        }

        /// <summary>As a recorder writes it. Classifying this makes a file give exactly what was seen live.</summary>
        public Row Rounded()
        {
            Row row;
            row.Time = Round(Time, TimeSteps);
            row.Head = new Quat(
                Round(Head.X, UnitSteps), Round(Head.Y, UnitSteps), Round(Head.Z, UnitSteps), Round(Head.W, UnitSteps));
            row.Position = Round(Position, PositionSteps);
            row.Gaze = Gaze.IsDirection ? Round(Gaze, UnitSteps) : Vec3.Missing;
            row.GazeTime = Round(GazeTime, TimeSteps);
            return row;
        }

        /// <summary>A value as a whole number of steps; NaN where a double could not hold that.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static double Count(double value, double steps)
        {
            double count = Math.Round(value * steps);
            return Math.Abs(count) < 4e15 ? count : double.NaN;
        }

        // Adding zero turns -0 into 0, which is how it reads back.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        static double Round(double value, double steps) => Count(value, steps) / steps + 0.0;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        static Vec3 Round(in Vec3 v, double steps) => new Vec3(Round(v.X, steps), Round(v.Y, steps), Round(v.Z, steps));
    }
}
