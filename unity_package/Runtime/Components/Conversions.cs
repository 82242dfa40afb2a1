using UnityEngine;

namespace Headwise
{
    /// <summary>
    /// Between Unity's values and the engine-free layer's. The axes are the same, and tracking space is that of the
    /// camera's parent.
    /// </summary>
    public static class Conversions
    {
        /// <summary>The direction from the head to a point in the world, in tracking space like a sample's.</summary>
        public static Angles DirectionTo(this HeadwiseTracker tracker, Vector3 point)
        {
            Transform space = tracker.transform.parent;
            if (space != null) point = space.InverseTransformPoint(point);
            return Angles.Of(point.ToHeadwise() - tracker.transform.localPosition.ToHeadwise());
        }

        /// <summary>The ray in the world from the head along a direction in tracking space, such as gaze.</summary>
        public static Ray RayAlong(this HeadwiseTracker tracker, Angles way)
        {
            Transform space = tracker.transform.parent;
            Vector3 direction = way.Direction.ToUnity();
            return new Ray(tracker.transform.position, space != null ? space.TransformDirection(direction) : direction);
        }

        internal static T Choose<T>(this StrokeDirection way, T right, T up, T left, T down) =>
            way == StrokeDirection.Right ? right
            : way == StrokeDirection.Up ? up
            : way == StrokeDirection.Left ? left : down;

        public static Vec3 ToHeadwise(this Vector3 v) => new Vec3(v.x, v.y, v.z);
        public static Quat ToHeadwise(this Quaternion q) => new Quat(q.x, q.y, q.z, q.w);
        public static Vector3 ToUnity(this Vec3 v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
        public static Quaternion ToUnity(this Quat q) => new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
    }
}
