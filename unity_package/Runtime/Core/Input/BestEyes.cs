using System.Collections.Generic;
using System.Linq;

namespace Headwise
{
    /// <summary>Listens to several trackers, best first, and keeps to the best that has ever seen an eye.</summary>
    public sealed class BestEyes : IEyeSource
    {
        readonly List<IEyeSource> candidates;
        bool found;  // if so, it is the last candidate

        public BestEyes(IEnumerable<IEyeSource> bestFirst) => candidates = bestFirst.ToList();

        public string Problem => found
            ? candidates[candidates.Count - 1].Problem
            : string.Join(" ", KnownProblems.Prepend("No tracker has seen an eye yet."));

        IEnumerable<string> KnownProblems => candidates.Select(source => source.Problem).Where(text => text != null);

        public void Read(double now, Quat head, List<EyeSample> samples)
        {
            int start = samples.Count;
            for (int i = 0; i < candidates.Count; i++)
            {
                candidates[i].Read(now, head, samples);
                if (found && i == candidates.Count - 1) return;
                if (samples.FindIndex(start, sample => sample.Direction.IsDirection) >= 0)
                {
                    found = true;
                    DropFrom(i + 1);
                    return;
                }
                samples.RemoveRange(start, samples.Count - start);
            }
        }

        public void Dispose() => DropFrom(0);

        void DropFrom(int first)
        {
            for (int i = first; i < candidates.Count; i++) candidates[i].Dispose();
            candidates.RemoveRange(first, candidates.Count - first);
        }
    }
}
