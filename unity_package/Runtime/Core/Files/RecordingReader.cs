using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.IO.Compression;
using System.Linq;

namespace Headwise
{
    /// <summary>Reads headwise's own CSV. The Python package converts other logs to it.</summary>
    /// <remarks>Times past 2^32 s, as on .NET's clock, are counted from the first one's whole second.</remarks>
    public static class RecordingReader
    {
        static readonly string[] Columns =
        {
            "time", "head_qx", "head_qy", "head_qz", "head_qw",
            "head_x", "head_y", "head_z", "gaze_x", "gaze_y", "gaze_z", "gaze_time",
        };
        const int RequiredColumns = 5, GazeTime = 11, MostLinesInACell = 100;
        const double LargestExactTime = 1L << 32;  // seconds; past it a double is coarser than half a microsecond

        /// <summary>Reads a file, which may be gzipped.</summary>
        public static List<Row> Read(string path)
        {
            try
            {
                using Stream file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
                bool zipped = path.EndsWith(".gz", StringComparison.OrdinalIgnoreCase);
                using var text = new StreamReader(zipped ? new GZipStream(file, CompressionMode.Decompress) : file);
                return Read(text, path);
            }
            catch (Exception error) when (error is IOException || error is InvalidDataException
                || error is UnauthorizedAccessException || error is ArgumentException)
            {
                throw new HeadwiseException($"the recording '{path}' cannot be read: {error.Message}", error);
            }
        }

        /// <param name="name">What to call the recording in messages.</param>
        public static List<Row> Read(TextReader text, string name)
        {
            var cells = new List<string>();
            Csv.Split((text.ReadLine() ?? "").TrimStart('\uFEFF').ToLowerInvariant(), cells);
            int width = cells.Count;
            int[] places = Columns.Select(column => cells.IndexOf(column)).ToArray();
            int absent = Array.IndexOf(places, -1, 0, RequiredColumns);
            if (absent >= 0)
                throw new HeadwiseException(
                    $"{name} has no column '{Columns[absent]}'. Replay takes headwise's own CSV, with commas. "
                    + "Convert any other log in Python: headwise.outputs.write_recording(NEW, headwise.read(OLD))");
            if (places[GazeTime] < 0) places[GazeTime] = places[0];

            var rows = new List<Row>();
            var v = new double[Columns.Length];
            decimal? origin = null;
            for (int number = 2; text.ReadLine() is string line; number++)
            {
                if (line.Trim(' ', ',', '\0').Length == 0) continue;
                for (int first = number; !Csv.Split(line, cells); number++)
                {
                    string more = text.ReadLine();
                    if (more == null && number == first) break;
                    if (more == null || number - first == MostLinesInACell)
                        throw new HeadwiseException($"{name}, line {first}: a quotation mark is not closed");
                    line += more;
                }
                if (cells.Count < width && text.ReadLine() == null) break;  // cut short by a crash
                if (cells.Count < width || cells.Skip(width).Any(cell => cell != ""))
                    throw new HeadwiseException($"{name}, line {number}: {cells.Count} cells under {width} columns");
                for (int i = 0; i < v.Length; i++)
                    if (!TryParse(places[i] < 0 ? "" : cells[places[i]], out v[i]))
                        throw new HeadwiseException(
                            $"{name}, line {number}: {Columns[i]} is '{cells[places[i]]}', which is not a number");
                v[0] = SinceOrigin(cells[places[0]], v[0], ref origin);
                v[GazeTime] = SinceOrigin(cells[places[GazeTime]], v[GazeTime], ref origin);
                var head = new Quat(v[1], v[2], v[3], v[4]);
                rows.Add(new Row(v[0], head, new Vec3(v[5], v[6], v[7]), new Vec3(v[8], v[9], v[10]), v[GazeTime]));
            }
            return rows.Count > 0 ? rows : throw new HeadwiseException($"{name} has no samples");
        }

        // A double holds .NET's clock only to 8 microseconds, which is enough to change the answers.
        static double SinceOrigin(string cell, double time, ref decimal? origin)
        {
            if (!(time > LargestExactTime)
                || !decimal.TryParse(cell, NumberStyles.Float, CultureInfo.InvariantCulture, out decimal exact))
                return time;
            origin ??= decimal.Floor(exact);
            return (double)(exact - origin.Value);
        }

        static bool TryParse(string cell, out double value)
        {
            if (double.TryParse(cell, NumberStyles.Float, CultureInfo.InvariantCulture, out value)) return true;
            value = double.NaN;
            cell = cell.ToLowerInvariant();
            return cell == "" || cell == "nan" || cell == "na" || cell == "n/a";
        }
    }
}
