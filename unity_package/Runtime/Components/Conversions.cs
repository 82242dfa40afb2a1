using UnityEngine;

namespace Headwise
{
    /// <summary>Between Unity's vectors and the engine-free layer's. The axes are the same.</summary>
    public static class Conversions
    {
        public static Vec3 ToHeadwise(this Vector3 v) => new Vec3(v.x, v.y, v.z);
        public static Quat ToHeadwise(this Quaternion q) => new Quat(q.x, q.y, q.z, q.w);
        public static Vector3 ToUnity(this Vec3 v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
        public static Quaternion ToUnity(this Quat q) => new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
    }
}
