using System.Collections.Generic;

namespace Headwise
{
    /// <summary>
    /// Chooses the attended window. It changes when the eyes are on another and Head-Gaze takes the head towards it: a
    /// glance does not switch, and nor does a gesture, wherever it leaves the head.
    /// </summary>
    public sealed class WindowRule
    {
        Angles origin = Angles.Missing;

        /// <summary>
        /// Degrees by which Head-Gaze must bring the head nearer, unless it already faces the window.
        /// </summary>
        public double Turn { get; set; } = 10;

        public int Active { get; set; }

        /// <param name="windows">The direction of each one's centre, in tracking space.</param>
        /// <returns>Whether <see cref="Active"/> changed.</returns>
        public bool Add(in HeadSample sample, IReadOnlyList<Angles> windows)
        {
            if (sample.State != HeadState.HeadGaze || origin.IsMissing) origin = sample.Head;
            if (sample.State != HeadState.HeadGaze) return false;
            int watched = Nearest(sample.Gaze, windows);
            if (watched < 0 || watched == Active) return false;
            double nearer = origin.AngleTo(windows[watched]) - sample.Head.AngleTo(windows[watched]);
            if (nearer < Turn && !(nearer > 0 && Nearest(sample.Head, windows) == watched)) return false;
            Active = watched;
            return true;
        }

        /// <summary>-1 if the direction is missing, or there is no window.</summary>
        static int Nearest(Angles way, IReadOnlyList<Angles> windows)
        {
            (int index, double apart) best = (-1, double.MaxValue);
            for (int i = 0; i < windows.Count; i++)
                if (way.AngleTo(windows[i]) < best.apart) best = (i, way.AngleTo(windows[i]));
            return best.index;
        }
    }
}
