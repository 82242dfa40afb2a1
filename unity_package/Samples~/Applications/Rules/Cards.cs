using System;
using System.Collections.Generic;
using System.Linq;

namespace Headwise.Samples
{
    /// <summary>The cards that the applications show.</summary>
    public static class Animals
    {
        public static readonly string[] Birds = { "Heron", "Kiwi", "Owl", "Penguin", "Puffin", "Swift" };
        public static readonly string[] Mammals = { "Bat", "Hare", "Lynx", "Otter", "Platypus", "Whale" };
        public static readonly string[] Reptiles = { "Adder", "Caiman", "Gecko", "Iguana", "Skink", "Turtle" };
    }

    /// <summary>A deck to sort: birds to the left, and mammals to the right.</summary>
    public sealed class CardSort
    {
        readonly Queue<string> deck;

        public CardSort(int seed)
        {
            var random = new Random(seed);
            deck = new Queue<string>(Animals.Birds.Concat(Animals.Mammals).OrderBy(_ => random.Next()));
        }

        public List<string> Left { get; } = new List<string>();
        public List<string> Right { get; } = new List<string>();

        /// <summary>Null once the deck is empty.</summary>
        public string Top => deck.Count > 0 ? deck.Peek() : null;

        public int Correct => Left.Count(Animals.Birds.Contains) + Right.Count(Animals.Mammals.Contains);

        /// <summary>Returns whether a card moved: swipes up and down move none.</summary>
        public bool Swipe(StrokeDirection direction)
        {
            if (Top == null || (direction != StrokeDirection.Left && direction != StrokeDirection.Right)) return false;
            (direction == StrokeDirection.Left ? Left : Right).Add(deck.Dequeue());
            return true;
        }
    }

    /// <summary>A window's cards, which go round.</summary>
    public sealed class CardWindow
    {
        readonly string[] cards;

        public CardWindow(string title, string[] cards) => (Title, this.cards) = (title, cards);

        public string Title { get; }
        public int Index { get; private set; }
        public string Card => cards[Index];

        public void Swipe(StrokeDirection direction)
        {
            if (direction == StrokeDirection.Right) Index = (Index + 1) % cards.Length;
            if (direction == StrokeDirection.Left) Index = (Index + cards.Length - 1) % cards.Length;
        }
    }
}
