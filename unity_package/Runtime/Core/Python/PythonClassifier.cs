using System;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Headwise
{
    /// <summary>
    /// The optional back end, for the editor and desktop Mono: the installed Python package, or a researcher's own
    /// Python classifier, run in this process through pythonnet.
    /// </summary>
    public sealed unsafe class PythonClassifier : IClassifier
    {
        /// <summary>Memory that both sides read, as laid out in bridge.py. Python never holds a C# object.</summary>
        [StructLayout(LayoutKind.Sequential)]
        struct Shared
        {
            public Row Row;
            public HeadSample Sample;
            public HeadEvent Event;
            public long EventsWaiting;
        }

        readonly PythonHost python;
        readonly NativeBlock block;
        readonly string address;

        /// <param name="executable">A Python that has headwise and pythonnet installed.</param>
        /// <param name="classifier">"module:Class" or "path/to/file.py:Class"; empty for headwise's own.</param>
        public PythonClassifier(string executable, ClassifierSettings settings = null, string classifier = "")
        {
            settings ??= new ClassifierSettings();
            python = PythonHost.Start(executable);
            block = new NativeBlock((uint)sizeof(Shared), null);
            address = Text(block.DangerousGetHandle().ToInt64());
            double[] numbers =
            {
                (int)settings.Method, settings.Sensitivity, settings.EyeLag, settings.HeadOnly ? 1 : 0,
                settings.BimodalSaccadeSpeed, settings.BimodalHeadSpeed, settings.BimodalDivergence,
                settings.BimodalDelay,
            };
            string model = settings.Model == null ? "None" : Convert.ToBase64String(settings.Model);
            try
            {
                python.Call(
                    "start", address, Text(HeadwiseLibrary.AbiVersion), classifier ?? "", model,
                    string.Join(" ", Array.ConvertAll(numbers, it => it.ToString("R", CultureInfo.InvariantCulture))));
            }
            catch
            {
                block.Dispose();
                throw;
            }
        }

        public HeadSample Push(in Row row)
        {
            using var self = block.Hold();
            var shared = (Shared*)self.Address;
            shared->Row = row;
            python.Call("push", address);
            return shared->Sample;
        }

        public bool TryTakeEvent(out HeadEvent finished)
        {
            using var self = block.Hold();
            var shared = (Shared*)self.Address;
            finished = default;
            if (shared->EventsWaiting == 0) return false;
            python.Call("take_event", address);
            finished = shared->Event;
            return true;
        }

        public void Finish()
        {
            using var self = block.Hold();
            python.Call("finish", address);
        }

        public void Dispose()
        {
            if (block.IsClosed) return;
            using (block) python.Call("stop", address);
        }

        static string Text(long number) => number.ToString(CultureInfo.InvariantCulture);
    }
}
