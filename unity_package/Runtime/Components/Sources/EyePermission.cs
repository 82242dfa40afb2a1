#if UNITY_ANDROID && !UNITY_EDITOR
using UnityEngine.Android;
#endif

namespace Headwise
{
    /// <summary>The permission that Meta's Android headsets need for gaze. Elsewhere it counts as granted.</summary>
    public static class EyePermission
    {
        public const string Name = "com.oculus.permission.EYE_TRACKING";

#if UNITY_ANDROID && !UNITY_EDITOR
        static bool asked;
        static volatile bool refused;  // Android answers on a thread of its own

        /// <summary>This asks Android, so it is not for every frame.</summary>
        public static bool IsGranted => Permission.HasUserAuthorizedPermission(Name);

        /// <summary>Null unless the user has said no.</summary>
        public static string Refusal => !refused || IsGranted ? null
            : $"Permission for eye tracking was refused. Allow it in the headset's settings, and check that the "
            + $"manifest declares {Name}.";

        /// <summary>Shows the system's dialog, once in a run.</summary>
        public static void Ask()
        {
            if (asked || IsGranted) return;
            asked = true;
            // Unity raises this for "don't ask again" too, as long as nothing listens for that.
            var callbacks = new PermissionCallbacks();
            callbacks.PermissionDenied += _ => refused = true;
            Permission.RequestUserPermission(Name, callbacks);
        }
#else
        public static bool IsGranted => true;
        public static string Refusal => null;
        public static void Ask() { }
#endif
    }
}
