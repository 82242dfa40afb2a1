using System;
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
        internal const int TimeDecimals = 6, PositionDecimals = 6, UnitDecimals = 8;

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
        public Row Rounded() => new Row(
            Round(Time, TimeDecimals),
            new Quat(Round(Head.X), Round(Head.Y), Round(Head.Z), Round(Head.W)),
            Round(Position, PositionDecimals),
            Gaze.IsDirection ? Round(Gaze, UnitDecimals) : Vec3.Missing,
            Round(GazeTime, TimeDecimals));

        static readonly double[] Tens = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8 };

        /// <summary>A value as a whole number of its last decimal; NaN where a double could not hold that.</summary>
        internal static double Count(double value, int decimals)
        {
            double count = Math.Round(value * Tens[decimals]);
            return Math.Abs(count) < 4e15 ? count : double.NaN;
        }

        // Adding zero turns -0 into 0, which is how it reads back.
        static double Round(double value, int decimals = UnitDecimals) => Count(value, decimals) / Tens[decimals] + 0.0;

        static Vec3 Round(Vec3 v, int decimals) =>
            new Vec3(Round(v.X, decimals), Round(v.Y, decimals), Round(v.Z, decimals));
    }
}
