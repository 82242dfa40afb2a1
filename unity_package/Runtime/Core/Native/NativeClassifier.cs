using static Headwise.HeadwiseLibrary;

namespace Headwise
{
    /// <summary>The default back end: the native core, which needs no Python and makes no garbage.</summary>
    public sealed unsafe class NativeClassifier : IClassifier
    {
        readonly NativeBlock block;
        HeadEvent oldest;
        bool hasEvent;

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
            fixed (HeadEvent* target = &oldest)
                hasEvent |= hw_dotnet_push_row(self.Address, pushed, &sample, hasEvent ? null : target) > 0;
            self.Dispose();
            return sample;
        }

        public bool TryTakeEvent(out HeadEvent finished)
        {
            finished = default;
            if (!hasEvent) return false;
            finished = oldest;
            hasEvent = false;
            using var self = block.Hold();
            FetchEvent(self);
            return true;
        }

        public void Finish()
        {
            using var self = block.Hold();
            hw_classifier_finish(self.Address);
            FetchEvent(self);
        }

        public void Dispose() => block.Dispose();

        // Fetching one ahead lets the usual answer, that there is none, come with the push.
        void FetchEvent(NativeBlock.Lease self)
        {
            if (hasEvent) return;
            fixed (HeadEvent* target = &oldest) hasEvent = hw_classifier_next_event(self.Address, target) > 0;
        }
    }
}
