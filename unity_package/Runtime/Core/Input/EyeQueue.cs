using System;
using System.Collections.Generic;

namespace Headwise
{
    /// <summary>
    /// Carries samples from a tracker's own thread to the main one, and from its wrapping 32-bit clock to that of the
    /// poses. If its timestamps do not keep time, samples are dated by their arrival.
    /// </summary>
    public sealed class EyeQueue
    {
        const int Capacity = 256;  // two seconds; what a paused game leaves unread for longer is dropped
        const int MostRepeats = 5;
        const double Trial = 0.5, LargestSlip = 0.05;  // seconds over which the two clocks are compared, and may differ

        readonly Queue<(int stamp, double arrival, Vec3 gaze)> waiting = new Queue<(int, double, Vec3)>(Capacity);
        readonly ClockOffset trackerToHost = new ClockOffset(), poseToHost = new ClockOffset();
        double trackerTime, trialStart = double.NaN, trialDelay, lastTime = double.NaN;
        int lastStamp, repeats, failedTrials;

        public bool TimestampsKeepTime { get; private set; } = true;

        /// <summary>From any thread. <paramref name="arrival"/> is in seconds, on any steady host clock.</summary>
        public void Add(int milliseconds, double arrival, Vec3 gaze)
        {
            lock (waiting)
            {
                if (waiting.Count == Capacity) waiting.Dequeue();
                waiting.Enqueue((milliseconds, arrival, gaze));
            }
        }

        /// <summary>Once a frame, with the pose's time and the host clock's.</summary>
        public void Drain(double now, double hostNow, List<EyeSample> samples)
        {
            poseToHost.Observe(now, hostNow);
            lock (waiting)
                while (waiting.Count > 0)
                {
                    var (stamp, arrival, gaze) = waiting.Dequeue();
                    FollowTrackerClock(stamp, arrival);
                    if (TimestampsKeepTime && repeats > 0) continue;
                    double time = (TimestampsKeepTime ? trackerTime + trackerToHost.Value : arrival) - poseToHost.Value;
                    // While the offsets settle they can step back a little, which must not reorder samples.
                    lastTime = time <= lastTime && time > lastTime - LargestSlip ? lastTime + 0.001 : time;
                    samples.Add(new EyeSample(lastTime, gaze));
                }
        }

        void FollowTrackerClock(int stamp, double arrival)
        {
            bool first = double.IsNaN(trialStart);
            int step = first ? 1 : unchecked(stamp - lastStamp);
            lastStamp = stamp;
            trackerTime += step / 1000.0;
            repeats = step == 0 ? repeats + 1 : 0;
            trackerToHost.Observe(trackerTime, arrival);
            if (first || arrival - trialStart > Trial)
            {
                // A stall or a restart spoils a trial or two. A clock that runs at the wrong rate spoils them all.
                double delay = arrival - trackerTime;
                failedTrials = !first && Math.Abs(delay - trialDelay) > LargestSlip ? failedTrials + 1 : 0;
                (trialStart, trialDelay) = (arrival, delay);
            }
            if (repeats > MostRepeats || failedTrials > 2) TimestampsKeepTime = false;
            else if (failedTrials == 0 && trialStart == arrival && step > 0) TimestampsKeepTime = true;
        }
    }
}
