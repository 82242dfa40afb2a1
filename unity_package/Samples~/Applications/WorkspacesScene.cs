using System.Linq;
using UnityEngine;

namespace Headwise.Samples
{
    /// <summary>
    /// Head-Gaze switches the window, and a swipe turns the cards inside it. Neither sets off the other.
    /// </summary>
    [AddComponentMenu("Headwise/Applications/Workspaces")]
    public sealed class WorkspacesScene : SampleScene
    {
        [Tooltip("Degrees from one window to the next."), Range(25, 70)]
        public float spacing = 35;

        [Tooltip("How far the head must turn for a swipe, in degrees."), Range(1, 30)]
        public float swipeDistance = 8;

        CardView[] views;
        HeadSwipe swipe;

        public CardWindow[] Windows { get; } =
        {
            new CardWindow("Mammals", Animals.Mammals),
            new CardWindow("Birds", Animals.Birds),
            new CardWindow("Reptiles", Animals.Reptiles),
        };

        public WindowSwitcher Switcher { get; private set; }

        protected override void Build()
        {
            views = Windows.Select(window => new CardView(Stage, window.Title, 24, 18, 2)).ToArray();
            for (int i = 0; i < views.Length; i++) views[i].Show(new Angles((i - 1) * spacing, 0));
            Caption help = Stage.Text("Help", 1.4, Color.white);
            help.Text = "Turn to look at a window to choose it.\nKeep your eyes on it and swipe to see its next card.";
            help.Show(new Angles(0, 15));

            Switcher = gameObject.AddComponent<WindowSwitcher>();
            (Switcher.tracker, Switcher.active) = (Tracker, 1);
            Switcher.windows = views.Select(view => view.Transform).ToArray();
            Switcher.OnSwitched.AddListener(_ => Refresh());
            swipe = gameObject.AddComponent<HeadSwipe>();
            (swipe.tracker, swipe.distance, swipe.targetRadius) = (Tracker, swipeDistance, 15);
            swipe.Swiped += direction =>
            {
                Windows[Switcher.active].Swipe(direction);
                Refresh();
            };
            Refresh();
        }

        protected override void Draw(Controls controls)
        {
            if (controls.Pressed(Control.Confirm)) Centre();
        }

        void Refresh()
        {
            swipe.target = views[Switcher.active].Transform;
            for (int i = 0; i < views.Length; i++)
            {
                views[i].Text = $"{Windows[i].Title}\n\n{Windows[i].Card}";
                views[i].Colour = i == Switcher.active ? CardView.Plain : CardView.Dim;
            }
        }
    }
}
