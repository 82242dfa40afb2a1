using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Headwise;

/// <summary>
/// Benchmark.exe ROWS PYTHON ROUNDS prints a line for each way in: its name, nanoseconds and bytes a sample.
/// </summary>
static class Benchmark
{
    static readonly Func<long> AllocatedBytes = (Func<long>)Delegate.CreateDelegate(
        typeof(Func<long>), typeof(GC).GetMethod("GetAllocatedBytesForCurrentThread"));

    static Row[] rows;
    static long garbage;

    [DllImport("in_c")] static extern int classify_in_c(ref Row rows, int count);

    static void Main(string[] arguments)
    {
        byte[] bytes = File.ReadAllBytes(arguments[0]);
        rows = new Row[bytes.Length / Marshal.SizeOf<Row>()];
        GCHandle pinned = GCHandle.Alloc(rows, GCHandleType.Pinned);
        Marshal.Copy(bytes, 0, pinned.AddrOfPinnedObject(), bytes.Length);
        int rounds = int.Parse(arguments[2]), events = classify_in_c(ref rows[0], rows.Length);
        Time(
            rounds, events,
            ("c", () => classify_in_c(ref rows[0], rows.Length)),
            ("native", () => Classify(new NativeClassifier())),
            ("pipeline", RaiseEvents));
        // By itself, since it would leave the caches cold for whichever came next.
        Time(rounds, events, ("python", () => Classify(new PythonClassifier(arguments[1]))));
    }

    static void Time(int rounds, int events, params (string name, Func<int> run)[] ways)
    {
        // Taking turns spreads the machine's noise evenly, and the best round has the least of it.
        double[] best = ways.Select(_ => double.MaxValue).ToArray();
        var allocated = new long[ways.Length];
        for (int round = 0; round < rounds; round++)
            for (int i = 0; i < ways.Length; i++)
            {
                garbage = 0;
                var watch = Stopwatch.StartNew();
                if (ways[i].run() != events) throw new Exception(ways[i].name + " found other events than C");
                best[i] = Math.Min(best[i], watch.Elapsed.TotalSeconds);
                allocated[i] = garbage;
            }
        for (int i = 0; i < ways.Length; i++)
            Console.WriteLine(FormattableString.Invariant(
                $"{ways[i].name} {best[i] * 1e9 / rows.Length} {allocated[i] / (double)rows.Length}"));
    }

    static int Classify(IClassifier classifier)
    {
        int events = 0;
        long before = AllocatedBytes();
        for (int i = 0; i < rows.Length; i++)
        {
            classifier.Push(rows[i]);
            while (classifier.TryTakeEvent(out _)) events++;
        }
        garbage = AllocatedBytes() - before;
        classifier.Dispose();
        return events;
    }

    static int RaiseEvents()
    {
        int count = 0;
        var events = new HeadEvents();
        events.Classified += _ => count++;
        using var pipeline = new HeadPipeline(new NativeClassifier(), new MovementDetector(DetectorMethod.Svt), events);
        long before = AllocatedBytes();
        for (int i = 0; i < rows.Length; i++) pipeline.Push(rows[i]);
        garbage = AllocatedBytes() - before;
        return count;
    }
}
