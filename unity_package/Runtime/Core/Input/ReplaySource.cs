using System;
using System.Collections.Generic;

namespace Headwise
{
    /// <summary>Plays recorded rows at their own pace. They keep their own times, so events match Python's.</summary>
    public sealed class ReplaySource : IRowSource
    {
        const double LongestWait = 0.25;  // gaps in the file, and pauses of the game, are cut to this

        readonly IReadOnlyList<Row> recorded;
        readonly bool loop;
        double lastNow = double.NaN, lastTime = double.NaN, credit;
        int next;

        public ReplaySource(IReadOnlyList<Row> recorded, bool loop = false)
        {
            this.recorded = recorded;
            this.loop = loop;
        }

        public bool Ended => next == recorded.Count && !loop;
        public string Problem => Ended ? null : "The recording has no usable gaze here.";

        public void Read(double now, List<Row> rows)
        {
            credit += Wait(lastNow, now);
            lastNow = now;
            if (loop && next == recorded.Count) next = 0;
            for (; next < recorded.Count; next++)
            {
                double time = recorded[next].Time, wait = Wait(lastTime, time);
                if (wait > credit) return;
                credit -= wait;
                if (!double.IsNaN(time)) lastTime = time;
                rows.Add(recorded[next]);
            }
            credit = 0;
        }

        public void Dispose() { }

        static double Wait(double from, double to) => to > from ? Math.Min(to - from, LongestWait) : 0;
    }
}
