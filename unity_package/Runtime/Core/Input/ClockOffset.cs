using System;

namespace Headwise
{
    /// <summary>
    /// What to add to a sender's clock to get a receiver's. Nothing arrives before it is sent, so that is the least
    /// delay seen lately.
    /// </summary>
    public sealed class ClockOffset
    {
        const double FastestDrift = 0.001, Jump = 0.05;
        const int LateInARow = 8;  // fewer are a hitch, and more a clock that was set

        double lastReceived, leastLate;
        int late;

        /// <summary>NaN before the first observation.</summary>
        public double Value { get; private set; } = double.NaN;

        public void Observe(double sent, double received)
        {
            double delay = received - sent;
            double allowed = Value + FastestDrift * Math.Max(received - lastReceived, 0);
            lastReceived = received;
            leastLate = late == 0 ? delay : Math.Min(leastLate, delay);
            late = delay > allowed + Jump ? late + 1 : 0;
            Value = late == LateInARow ? leastLate : allowed < delay ? allowed : delay;
            late %= LateInARow;
        }
    }
}
