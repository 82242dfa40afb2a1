using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace Headwise
{
    /// <summary>Keeps track of the attended window. Head-Gaze changes it; glances and gestures do not.</summary>
    [AddComponentMenu("Headwise/Window Switcher")]
    public sealed class WindowSwitcher : TrackerListener
    {
        [Tooltip("The centre of each window.")]
        public Transform[] windows = new Transform[0];

        [Tooltip("The index of the attended window.")]
        public int active;

        [Tooltip("Degrees that the head must turn towards the window that the eyes are on."), Range(1, 45)]
        public float turn = 10;

        [Tooltip("Another window is attended. It gives the index.")]
        public SwitchEvent OnSwitched = new SwitchEvent();

        [Serializable] public sealed class SwitchEvent : UnityEvent<int> { }

        readonly WindowRule rule = new WindowRule();
        readonly List<Angles> directions = new List<Angles>();

        protected override void Subscribe(HeadEvents events) => events.Sampled += Follow;
        protected override void Unsubscribe(HeadEvents events) => events.Sampled -= Follow;

        void Follow(in Row row, in HeadSample sample)
        {
            directions.Clear();
            foreach (Transform window in windows)
                directions.Add(window != null ? tracker.DirectionTo(window.position) : Angles.Missing);
            (rule.Turn, rule.Active) = (turn, active);
            if (rule.Add(sample, directions)) OnSwitched.Invoke(active = rule.Active);
        }
    }
}
