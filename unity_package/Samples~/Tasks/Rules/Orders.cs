using System;
using System.Collections.Generic;
using System.Linq;

namespace Headwise.Samples
{
    /// <summary>The order of conditions and of trials. Participants count from 1.</summary>
    public static class Orders
    {
        /// <summary>A row of a balanced Latin square. With three conditions, six people cover every order.</summary>
        public static T[] Counterbalanced<T>(IReadOnlyList<T> conditions, int participant)
        {
            int n = conditions.Count, row = (participant - 1) % (n % 2 == 0 ? n : 2 * n);
            var order =
                Enumerable.Range(0, n).Select(i => conditions[(row + (i % 2 == 1 ? (i + 1) / 2 : n - i / 2)) % n]);
            return (row < n ? order : order.Reverse()).ToArray();
        }

        /// <summary>The middle value, then outwards: up first for odd participants, and down first for even.</summary>
        public static double[] FromTheMiddle(IEnumerable<double> values, int participant)
        {
            List<double> sorted = values.OrderBy(value => value).ToList();
            int middle = (sorted.Count - 1) / 2;
            IEnumerable<double> up = sorted.Skip(middle + 1), down = sorted.Take(middle).Reverse();
            return (participant % 2 == 1 ? up.Concat(down) : down.Concat(up)).Prepend(sorted[middle]).ToArray();
        }

        /// <summary>Every item once in a random order, and then again, without end.</summary>
        public static IEnumerable<T> Shuffled<T>(IReadOnlyList<T> items, Random random)
        {
            while (true)
                foreach (T item in items.OrderBy(_ => random.Next()).ToList())
                    yield return item;
        }
    }
}
