using System;
using System.Collections.Generic;

namespace Headwise
{
    public readonly struct EyeSample
    {
        /// <summary>In seconds, on the clock of the head poses.</summary>
        public readonly double Time;

        /// <summary>In the head's frame, on Unity's axes; missing if the eye is lost.</summary>
        public readonly Vec3 Direction;

        public EyeSample(double time, Vec3 direction) { Time = time; Direction = direction; }
    }

    /// <summary>An eye tracker. It is read once a frame, on the main thread.</summary>
    public interface IEyeSource : IDisposable
    {
        /// <summary>Why there is no gaze and what to do about it; null if nothing is known to be wrong.</summary>
        string Problem { get; }

        /// <summary>Adds the samples since the last call, oldest first. It never makes up a direction.</summary>
        /// <param name="now">The time of this frame's head pose.</param>
        /// <param name="head">That pose, for a tracker that gives gaze in tracking space.</param>
        void Read(double now, Quat head, List<EyeSample> samples);
    }

    /// <summary>Head and eye together: a headset, a file or the mouse.</summary>
    public interface IRowSource : IDisposable
    {
        /// <summary>As for an eye source.</summary>
        string Problem { get; }

        /// <summary>Adds the rows since the last call, oldest first.</summary>
        void Read(double now, List<Row> rows);
    }
}
