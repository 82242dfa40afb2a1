using static Headwise.HeadwiseLibrary;

namespace Headwise
{
    /// <summary>The default back end: the native core, which needs no Python and makes no garbage.</summary>
    public sealed unsafe class NativeClassifier : IClassifier
    {
        readonly NativeBlock block;
        HeadEvent oldestEvent;
        Verdict oldestVerdict;
        Fetched fetched;

        /// <summary>As for_dotnet.c gives them.</summary>
        [System.Flags] enum Fetched { Event = 1, Verdict = 2 }

        public NativeClassifier(ClassifierSettings settings = null)
        {
            settings ??= new ClassifierSettings();
            Require();
            block = new NativeBlock(hw_classifier_size(), settings.Model);
            try
            {
                using var self = block.Hold();
                Check(hw_classifier_init(self.Address, block.Size, block.File, block.FileSize), "the model");
                (double value, string name)[] numbers = settings.InHeaderOrder();
                for (int i = 0; i < numbers.Length; i++)
                    if (hw_classifier_set(self.Address, i, numbers[i].value) < 0)
                        throw new HeadwiseException($"{numbers[i].name} cannot be {numbers[i].value}");
            }
            catch
            {
                block.Dispose();
                throw;
            }
        }

        public HeadSample Push(in Row row)
        {
            HeadSample sample;
            // Nothing below can throw, so the lease needs no `using`, whose handler would stop calls being inlined.
            NativeBlock.Lease self = block.Hold();
            fixed (Row* pushed = &row)
            fixed (HeadEvent* finished = &oldestEvent)
            fixed (Verdict* verdict = &oldestVerdict)
                fetched = (Fetched)hw_dotnet_push(self.Address, pushed, &sample, finished, verdict, (int)fetched);
            self.Dispose();
            return sample;
        }

        public bool TryTakeEvent(out HeadEvent finished)
        {
            bool any = (fetched & Fetched.Event) != 0;
            finished = any ? oldestEvent : default;
            if (any) FetchBesides(fetched & ~Fetched.Event);
            return any;
        }

        public bool TryTakeVerdict(out Verdict verdict)
        {
            bool any = (fetched & Fetched.Verdict) != 0;
            verdict = any ? oldestVerdict : default;
            if (any) FetchBesides(fetched & ~Fetched.Verdict);
            return any;
        }

        public void Finish()
        {
            using (var self = block.Hold()) hw_classifier_finish(self.Address);
            FetchBesides(fetched);
        }

        public void Dispose() => block.Dispose();

        // Fetching one ahead lets the usual answer, that there is none, come with the push.
        void FetchBesides(Fetched held)
        {
            using var self = block.Hold();
            fixed (HeadEvent* finished = &oldestEvent)
            fixed (Verdict* verdict = &oldestVerdict)
                fetched = (Fetched)hw_dotnet_fetch(self.Address, finished, verdict, (int)held);
        }
    }
}
