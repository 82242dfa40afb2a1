// Stand-ins for the parts of UnityEngine that the package uses, with Unity's signatures and none of its code.
// What Unity does not have is in the StandIn namespace.
using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    public class Object
    {
        internal bool destroyed;

        public string name { get; set; } = "";

        public static void Destroy(Object obj) => Player.Destroy(obj);

#if UNITY_2023_1_OR_NEWER
        public static T FindAnyObjectByType<T>() where T : Object => Player.All<T>().FirstOrDefault();
#else
        public static T FindObjectOfType<T>() where T : Object => Player.All<T>().FirstOrDefault();
#endif

        // As in Unity, a destroyed object equals null.
        static object Living(Object it) => it is null || it.destroyed ? null : it;
        public static bool operator ==(Object x, Object y) => Living(x) == Living(y);
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> components = new List<Component>();

        public GameObject(string name)
        {
            this.name = name;
            transform = AddComponent<Transform>();
        }

        public Transform transform { get; }
        public string tag { get; set; }
        public bool activeSelf { get; private set; } = true;

        public bool activeInHierarchy =>
            activeSelf && (transform?.parent == null || transform.parent.gameObject.activeInHierarchy);

        public void SetActive(bool value)
        {
            if (activeSelf == value) return;
            activeSelf = value;
            foreach (MonoBehaviour script in Player.Scripts.ToArray()) script.Reconcile();
        }

        public T AddComponent<T>() where T : Component
        {
            Player.RequireMainThread();
            if (typeof(T) == typeof(TextMesh)) AddComponent<MeshRenderer>();
            var added = Activator.CreateInstance<T>();
            added.gameObject = this;
            added.name = name;
            components.Add(added);
            Player.Add(added);
            return added;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;

        public T GetComponent<T>() => gameObject.components.OfType<T>().FirstOrDefault();
        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;
    }

    public class Transform : Component
    {
        public Transform parent { get; private set; }
        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = new Quaternion(0, 0, 0, 1);
        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);

        public void SetParent(Transform parent, bool worldPositionStays) => this.parent = parent;

        // No parent here is ever scaled.
        public Vector3 position =>
            parent == null ? localPosition : parent.position + parent.TransformDirection(localPosition);

        public Vector3 InverseTransformPoint(Vector3 position)
        {
            Quaternion q = localRotation;
            if (parent != null) position = parent.InverseTransformPoint(position);
            return new Quaternion(-q.x, -q.y, -q.z, q.w) * (position - localPosition);
        }

        public Vector3 TransformDirection(Vector3 direction) =>
            parent == null ? localRotation * direction : parent.TransformDirection(localRotation * direction);
    }

    public class Behaviour : Component
    {
        bool isEnabled = true;

        public bool enabled
        {
            get => isEnabled;
            set
            {
                isEnabled = value;
                (this as MonoBehaviour)?.Reconcile();
            }
        }
    }

    public class MonoBehaviour : Behaviour
    {
        internal bool awake, running, started;
        internal Action update;

        internal void Reconcile()
        {
            if (!awake && gameObject.activeInHierarchy)
            {
                awake = true;
                Player.Send(this, "Awake");
            }
            bool wanted = enabled && !destroyed && gameObject.activeInHierarchy;
            if (wanted == running) return;
            running = wanted;
            Player.Send(this, running ? "OnEnable" : "OnDisable");
        }
    }

    public class ScriptableObject : Object { }

    public class TextAsset : Object
    {
        internal byte[] content;

        public TextAsset(string text) => content = System.Text.Encoding.UTF8.GetBytes(text);

        public byte[] bytes => (byte[])content.Clone();
        public string text => System.Text.Encoding.UTF8.GetString(content);
    }
}
