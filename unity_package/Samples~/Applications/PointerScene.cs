using System;
using System.Linq;
using UnityEngine;

namespace Headwise.Samples
{
    /// <summary>
    /// Point at small cards with the eyes, and nudge the pointer with the head when the tracker is off.
    /// </summary>
    [AddComponentMenu("Headwise/Applications/Refined Pointing")]
    public sealed class PointerScene : SampleScene
    {
        [Tooltip("The side of each card, in degrees."), Range(1, 8)]
        public float cardSize = 2.5f;

        [Tooltip("Degrees that the pointer moves for each degree of the head."), Range(0.05f, 2)]
        public float gain = 0.5f;

        readonly string[] names = Animals.Birds.Concat(Animals.Mammals).ToArray();
        CardView[] cards;
        Caption details;
        Figure cursor;

        public RefinedPointer Pointer { get; private set; }

        /// <summary>The card that was last pointed at; null before any.</summary>
        public string Selected { get; private set; }

        public Angles PlaceOf(int card) => new Angles(card % 6 - 2.5, 0.5 - card / 6) * (1.2 * cardSize);

        protected override void Build()
        {
            cards = names.Select(name => new CardView(Stage, name, cardSize, cardSize, cardSize / 2)).ToArray();
            for (int i = 0; i < cards.Length; i++)
            {
                cards[i].Text = names[i].Substring(0, 2);
                cards[i].Show(PlaceOf(i));
            }
            details = Stage.Text("Details", 1.6, Color.white);
            details.Text = "Look at a card. If the pointer misses,\nkeep your eyes there and nudge it with your head.";
            details.Show(new Angles(0, -8 - 1.2 * cardSize));
            cursor = Stage.Panel("Pointer", 0.5, 0.5, Color.white, 60);
            Pointer = gameObject.AddComponent<RefinedPointer>();
            (Pointer.tracker, Pointer.gain) = (Tracker, gain);
        }

        protected override void Draw(Controls controls)
        {
            if (controls.Pressed(Control.Confirm)) Centre();
            Angles at = Viewpoint.Hit(Tracker.Pose.Position, Pointer.Direction);
            cursor.Show(at);
            cursor.Colour = Pointer.IsRefining ? new Color(0.9f, 0.2f, 0.4f) : new Color(0.1f, 0.4f, 0.9f);
            for (int i = 0; i < cards.Length; i++)
            {
                Angles off = at - PlaceOf(i);
                bool over = Math.Abs(off.Azimuth) <= cardSize / 2 && Math.Abs(off.Elevation) <= cardSize / 2;
                cards[i].Colour = over ? CardView.Chosen : CardView.Plain;
                if (!over || Selected == names[i]) continue;
                Selected = names[i];
                details.Text = $"{Selected}: a {(Animals.Birds.Contains(Selected) ? "bird" : "mammal")}";
            }
        }
    }
}
