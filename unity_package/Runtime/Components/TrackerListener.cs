using UnityEngine;

namespace Headwise
{
    /// <summary>A component that follows a tracker while it is enabled.</summary>
    public abstract class TrackerListener : MonoBehaviour
    {
        [Tooltip("Leave it empty for the one on this object, or else the main camera's.")]
        public HeadwiseTracker tracker;

        HeadEvents followed;
        bool started;

        protected abstract void Subscribe(HeadEvents events);
        protected abstract void Unsubscribe(HeadEvents events);

        // The first time waits for Start, so that a script which adds this component can set its fields.
        protected virtual void Start()
        {
            started = true;
            OnEnable();
        }

        protected virtual void OnEnable()
        {
            if (started) Attach();
        }

        protected void Attach()
        {
            if (followed != null || !enabled) return;
            if (tracker == null) tracker = HeadwiseTracker.Near(this);
            if (tracker != null) Subscribe(followed = tracker.Events);
            else
            {
                Debug.LogError($"{GetType().Name} is off: it needs a Headwise Tracker on the main camera.", this);
                enabled = false;
            }
        }

        protected virtual void OnDisable()
        {
            if (followed != null) Unsubscribe(followed);
            followed = null;
        }
    }
}
