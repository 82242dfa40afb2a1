using System;
using System.Runtime.InteropServices;

namespace Headwise
{
    // The structs with a layout mirror those of headwise.h and headwise_detectors.h, field for field.

    public enum HeadState { Still, HeadGaze, HeadGesture, Unknown }

    public enum GestureShape { None, Stroke, Nod, Shake }

    public enum StrokeDirection { Right, Up, Left, Down }

    public enum Sector { Right, UpRight, Up, UpLeft, Left, DownLeft, Down, DownRight }

    /// <summary>What is known after the latest row. Angles are in degrees, in tracking space.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct HeadSample
    {
        public static readonly HeadSample Nothing = new HeadSample
        {
            Time = double.NaN, State = HeadState.Unknown, GestureProbability = float.NaN, Speed = float.NaN,
            HeadAzimuth = float.NaN, HeadElevation = float.NaN, GazeAzimuth = float.NaN, GazeElevation = float.NaN,
            EyeAzimuth = float.NaN, EyeElevation = float.NaN,
        };

        /// <summary>Of the latest 125 Hz step; NaN without a head pose.</summary>
        public double Time;
        public HeadState State;
        public float GestureProbability;

        /// <summary>Of the head, in degrees a second about all three axes.</summary>
        public float Speed;
        public float HeadAzimuth, HeadElevation;

        /// <summary>Gaze in the world, with the eye's lag made up for; NaN without a usable eye.</summary>
        public float GazeAzimuth, GazeElevation;

        /// <summary>The eye in the head.</summary>
        public float EyeAzimuth, EyeElevation;
        public float EyeLag;

        /// <summary>Of the gesture under way, so far. It is a guess: act on a <see cref="Verdict"/>.</summary>
        public GestureShape Shape;
        public int Strokes;

        /// <summary>Of the latest stroke: 0 right, 90 up, 180 left, -90 down.</summary>
        public float Bearing;
        internal int headOnly;

        /// <summary>Whether the gesture was found without the eye.</summary>
        public bool HeadOnly => headOnly != 0;
        public Angles Head => new Angles(HeadAzimuth, HeadElevation);
        public Angles Gaze => new Angles(GazeAzimuth, GazeElevation);
    }

    /// <summary>The last word on a gesture, from a look at the whole movement.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Verdict
    {
        /// <summary>When it was given.</summary>
        public double Time;

        /// <summary>Of the stroke, or of the nod or shake up to the end of its first full cycle.</summary>
        public double Onset, Offset;
        internal int confirmed;
        public GestureShape Shape;
        internal int headOnly;
        public float Amplitude;

        /// <summary>Of the first stroke: 0 right, 90 up, 180 left, -90 down. NaN if it has none.</summary>
        public float Bearing;
        public float GestureProbability;

        /// <summary>False withdraws a stroke that the live state called a gesture.</summary>
        public bool Confirmed => confirmed != 0;
        public bool HeadOnly => headOnly != 0;

        /// <summary>The nearest to <see cref="Bearing"/>; null if that is NaN.</summary>
        public StrokeDirection? Direction =>
            float.IsNaN(Bearing) ? (StrokeDirection?)null : new Stroke(1, Bearing).Direction;
    }

    /// <summary>A finished movement with its class, dated back to where it began and ended.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct HeadEvent
    {
        public double Onset, Offset;
        public HeadState State;
        public GestureShape Shape;
        public int Strokes;
        internal int headOnly;
        public float Amplitude, PeakVelocity;

        /// <summary>Of the first stroke: 0 right, 90 up, 180 left, -90 down.</summary>
        public float Bearing;
        public float GestureProbability;
        public float StartAzimuth, StartElevation, EndAzimuth, EndElevation;

        public bool HeadOnly => headOnly != 0;
    }

    /// <summary>One stroke of a gesture, reported while it is under way.</summary>
    public readonly struct Stroke
    {
        /// <summary>1 for a gesture's first stroke, 2 for the way back, and so on.</summary>
        public readonly int Number;

        /// <summary>0 right, 90 up, 180 left, -90 down.</summary>
        public readonly float Bearing;

        public Stroke(int number, float bearing) { Number = number; Bearing = bearing; }

        public StrokeDirection Direction => (StrokeDirection)((int)Math.Round(Bearing / 90) & 3);
    }

    /// <summary>What a detector knows after the latest pose.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct HeadMotion
    {
        public double Time;
        internal int moving;
        public float Speed, Azimuth, Elevation;

        public bool Moving => moving != 0;
    }

    /// <summary>A detector's report: one when a movement has begun, and one when it has ended.</summary>
    [StructLayout(LayoutKind.Sequential, Size = 56)]
    public struct Movement
    {
        /// <summary>Dated back. The offset is NaN until the movement has ended.</summary>
        public double Onset, Offset;
        internal int ended;
        public Sector Sector;
        public float Amplitude, PeakVelocity, Bearing;
        public float StartAzimuth, StartElevation, EndAzimuth, EndElevation;

        public bool Ended => ended != 0;
    }

    /// <summary>A fault in the set-up or the input. Its message says what to do.</summary>
    [Serializable]
    public sealed class HeadwiseException : Exception
    {
        public HeadwiseException(string message, Exception cause = null) : base(message, cause) { }
    }
}
