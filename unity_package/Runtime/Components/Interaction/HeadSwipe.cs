using UnityEngine;
using UnityEngine.Events;

namespace Headwise
{
    /// <summary>Swipes made with the head while the eyes hold. Looking around, and turning back, do nothing.</summary>
    [AddComponentMenu("Headwise/Head Swipe")]
    public sealed class HeadSwipe : TrackerListener
    {
        [Tooltip("How far the head must turn, in degrees."), Range(1, 30)]
        public float distance = 8;

        [Tooltip("If set, a swipe counts only while the eyes are on this.")]
        public Transform target;

        [Tooltip("How near the target's centre the eyes must be, in degrees."), Range(1, 90)]
        public float targetRadius = 12;

        [Tooltip("Once for each swipe, while it is under way.")]
        public UnityEvent OnSwipeLeft = new UnityEvent(), OnSwipeRight = new UnityEvent(),
            OnSwipeUp = new UnityEvent(), OnSwipeDown = new UnityEvent();

        readonly SwipeRule rule = new SwipeRule();

        public event System.Action<StrokeDirection> Swiped;

        protected override void Subscribe(HeadEvents events) => events.Sampled += Follow;
        protected override void Unsubscribe(HeadEvents events) => events.Sampled -= Follow;

        void Follow(in Row row, in HeadSample sample)
        {
            rule.Distance = distance;
            if (!(rule.Add(sample) is StrokeDirection direction)) return;
            if (target != null && !(rule.Gaze.AngleTo(tracker.DirectionTo(target.position)) <= targetRadius)) return;
            Swiped?.Invoke(direction);
            direction.Choose(OnSwipeRight, OnSwipeUp, OnSwipeLeft, OnSwipeDown).Invoke();
        }
    }
}
