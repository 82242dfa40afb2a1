using System;
using System.Collections.Generic;
using System.IO;
using System.Threading;

namespace Headwise
{
    /// <summary>What a row says of the experiment. Null is an empty cell.</summary>
    public sealed class Notes
    {
        internal readonly Queue<string> Markers = new Queue<string>();

        public string Participant, Trial, Condition;

        /// <summary>The true class, for `headwise train`: "head_gaze" or "head_gesture".</summary>
        public string Label;

        /// <summary>Marks the next row. Of several at once, each takes a row of its own.</summary>
        public void Mark(string marker) => Markers.Enqueue(marker);

        /// <summary>The oldest marker that no row has carried yet, or null.</summary>
        public string TakeMarker() => Markers.Count > 0 ? Markers.Dequeue() : null;
    }

    /// <summary>
    /// Writes rows as headwise's CSV on a thread of its own. Whole lines go to the system ten times a second, so a
    /// crash loses no more than that.
    /// </summary>
    public sealed class CsvRecorder : IDisposable
    {
        const string Header = "time,head_qx,head_qy,head_qz,head_qw,head_x,head_y,head_z,gaze_x,gaze_y,gaze_z,gaze_time"
            + ",participant,trial,condition,marker,label\n";
        const int FlushMilliseconds = 100;

        struct Entry
        {
            public Row Row;
            public string Participant, Trial, Condition, Marker, Label;
        }

        readonly Stream file;
        readonly Thread writer;
        readonly object gate = new object();
        readonly List<byte> text = new List<byte>(1 << 16);
        readonly (string text, byte[] cell)[] lastCells = new (string, byte[])[5];
        byte[] bytes = new byte[1 << 16];
        List<Entry> waiting = new List<Entry>(256), writing = new List<Entry>(256);
        Row? lastRow;
        bool closed;
        volatile Exception failure;

        /// <summary>Takes over the stream, and closes it when disposed.</summary>
        public CsvRecorder(Stream file)
        {
            this.file = file;
            text.AddRange(Csv.Bytes(Header));
            writer = new Thread(WriteUntilClosed) { IsBackground = true, Name = "Headwise recorder" };
            writer.Start();
        }

        /// <summary>Why writing has stopped, as on a full disk; null while all is well.</summary>
        public Exception Failure => failure;

        public void Write(in Row row, Notes notes)
        {
            lastRow = row;
            var entry = new Entry
            {
                Row = row, Participant = notes.Participant, Trial = notes.Trial, Condition = notes.Condition,
                Marker = notes.TakeMarker(), Label = notes.Label,
            };
            lock (gate)
                if (!closed && failure == null) waiting.Add(entry);
        }

        /// <summary>Repeats the last row for each marker that is still waiting. A repeat is no new sample.</summary>
        public void WriteWaitingMarkers(Notes notes)
        {
            while (lastRow is Row row && notes.Markers.Count > 0) Write(row, notes);
        }

        /// <summary>Returns once every row is written.</summary>
        public void Dispose()
        {
            lock (gate)
            {
                closed = true;
                Monitor.Pulse(gate);
            }
            writer.Join();
        }

        void WriteUntilClosed()
        {
            try
            {
                using (file)
                    for (bool last = false; !last;)
                    {
                        lock (gate)
                        {
                            if (!closed) Monitor.Wait(gate, FlushMilliseconds);
                            last = closed;
                            (waiting, writing) = (writing, waiting);
                        }
                        Flush();
                    }
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                failure = error;
            }
        }

        void Flush()
        {
            foreach (Entry entry in writing) Format(entry);
            writing.Clear();
            if (bytes.Length < text.Count) bytes = new byte[text.Capacity];
            text.CopyTo(bytes);
            file.Write(bytes, 0, text.Count);
            file.Flush();
            text.Clear();
        }

        void Format(in Entry entry)
        {
            Row row = entry.Row;
            Add(row.Time, Row.TimeSteps);
            Add(new Vec3(row.Head.X, row.Head.Y, row.Head.Z), Row.UnitSteps);
            Add(row.Head.W, Row.UnitSteps);
            Add(row.Position, Row.PositionSteps);
            Add(row.Gaze, Row.UnitSteps);
            Add(row.GazeTime, Row.TimeSteps);
            Add(0, entry.Participant);
            Add(1, entry.Trial);
            Add(2, entry.Condition);
            Add(3, entry.Marker);
            Add(4, entry.Label);
            text[text.Count - 1] = (byte)'\n';
        }

        void Add(Vec3 v, long steps)
        {
            Add(v.X, steps);
            Add(v.Y, steps);
            Add(v.Z, steps);
        }

        void Add(double value, long steps)
        {
            Csv.Append(text, value, steps);
            text.Add((byte)',');
        }

        void Add(int column, string note)
        {
            if (note != null && note != lastCells[column].text) lastCells[column] = (note, Csv.Bytes(Csv.Cell(note)));
            if (note != null)
                foreach (byte letter in lastCells[column].cell) text.Add(letter);
            text.Add((byte)',');
        }
    }
}
