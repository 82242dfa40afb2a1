using System.Collections.Generic;
using System.Text;
using System.Text.RegularExpressions;

namespace Headwise
{
    /// <summary>Cells of CSV, as the Python package writes and reads them.</summary>
    public static class Csv
    {
        static readonly Regex Formula = new Regex(@"^'*\s*[=+\-@]|^'*[\t\r]");
        static readonly Regex Number = new Regex(@"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$");

        /// <summary>Text as one cell on one line, which a spreadsheet will not run as a formula.</summary>
        public static string Cell(string text)
        {
            text = (text ?? "").Replace('\r', ' ').Replace('\n', ' ');
            if (Formula.IsMatch(text) && !Number.IsMatch(text)) text = "'" + text;
            return text.IndexOfAny(new[] { ',', '"' }) < 0 ? text : "\"" + text.Replace("\"", "\"\"") + "\"";
        }

        /// <summary>A line's cells, without their quotation marks.</summary>
        /// <returns>False if the last cell goes on in the next line.</returns>
        internal static bool Split(string line, List<string> cells)
        {
            cells.Clear();
            bool quoted = false;
            for (int start = 0, i = 0; i <= line.Length; i++)
            {
                // As in a spreadsheet, a mark inside a bare cell is just a letter.
                if (i < line.Length && line[i] == '"' && StartsQuoted(line, start)) quoted = !quoted;
                if (i < line.Length && (quoted || line[i] != ',')) continue;
                cells.Add(line.Substring(start, i - start).Trim().Trim('"'));
                start = i + 1;
            }
            return !quoted;
        }

        static bool StartsQuoted(string line, int start)
        {
            while (line[start] == ' ') start++;
            return line[start] == '"';
        }

        /// <summary>
        /// Writes a number with no garbage, since a collection stalls the game whichever thread caused it.
        /// NaN is an empty cell.
        /// </summary>
        internal static void Append(List<byte> line, double value, long steps)
        {
            double count = Row.Count(value, steps);
            if (double.IsNaN(count)) return;
            if (count < 0) line.Add((byte)'-');
            int start = line.Count;
            long digits = System.Math.Abs((long)count);
            for (long place = 1; digits > 0 || place <= steps; place *= 10, digits /= 10)
            {
                if (place == steps) line.Add((byte)'.');
                line.Add((byte)('0' + digits % 10));
            }
            line.Reverse(start, line.Count - start);
        }

        internal static byte[] Bytes(string text) => Encoding.UTF8.GetBytes(text);
    }
}
