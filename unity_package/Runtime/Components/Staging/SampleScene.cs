using UnityEngine;

namespace Headwise
{
    /// <summary>
    /// A scene that one component builds: it finds or makes the camera and its tracker, and sets a stage before the
    /// viewer. The package's samples derive from it.
    /// </summary>
    public abstract class SampleScene : MonoBehaviour
    {
        [Tooltip("For the tracker that this adds. One that is already on the main camera keeps its own settings.")]
        public InputOptions input =
            new InputOptions { mode = InputMode.HeadsetOrMouse, moveCamera = MoveCamera.Always };

        [Tooltip("Likewise.")]
        public ClassifierOptions classifier = new ClassifierOptions();

        readonly Controls controls = new Controls();
        Figure gazeDot;
        Caption trouble;
        bool centred, centredInHeadset;

        public HeadwiseTracker Tracker { get; private set; }
        public Viewpoint Viewpoint { get; private set; }

        protected Stage Stage { get; private set; }

        bool InHeadset => Tracker.Source is HeadsetSource headset && headset.HasHeadset;

        protected abstract void Build();

        /// <summary>Once a frame, after the tracker's events.</summary>
        protected abstract void Draw(Controls controls);

        /// <summary>Puts the stage around the head, level, and facing the way that the head does.</summary>
        protected void Centre()
        {
            Row pose = Tracker.Pose;
            bool placed = !double.IsNaN(pose.Position.Length);
            Vec3 centre = placed ? pose.Position : Tracker.transform.localPosition.ToHeadwise();
            Viewpoint = new Viewpoint(centre, Angles.Of(pose.Head * Vec3.Forward).Azimuth);
            Stage.Root.localPosition = centre.ToUnity();
            Stage.Root.localRotation = Quat.Facing(new Angles(Viewpoint.Heading, 0)).ToUnity();
            (centred, centredInHeadset) = (true, InHeadset);
        }

        protected virtual void Start()
        {
            Camera camera = Camera.main;
            if (camera == null) camera = new GameObject("Main Camera") { tag = "MainCamera" }.AddComponent<Camera>();
            camera.clearFlags = CameraClearFlags.SolidColor;
            camera.backgroundColor = new Color(0.25f, 0.25f, 0.25f);
            if (!camera.TryGetComponent(out HeadwiseTracker tracker))
            {
                tracker = camera.gameObject.AddComponent<HeadwiseTracker>();
                (tracker.input, tracker.classifier) = (input, classifier);
            }
            Tracker = tracker;
            Stage = new Stage(GetType().Name + " stage", camera.transform.parent);
            gazeDot = Stage.Disc("Gaze", 0.6, Color.cyan, 50);
            trouble = Stage.Text("Trouble", 1.4, new Color(1, 0.7f, 0.3f));
            Build();
        }

        protected virtual void Update()
        {
            bool tracked = !Tracker.Sample.Head.IsMissing;
            if (tracked && (!centred || InHeadset != centredInHeadset)) Centre();
            controls.Poll();
            Draw(controls);
            // Someone at a monitor cannot tell where the stand-in's eyes are. In a headset the dot would draw them.
            gazeDot.Show(InHeadset ? Angles.Missing : Viewpoint.Hit(Tracker.Pose.Position, Tracker.Sample.Gaze));
            string problem = Tracker.enabled ? Tracker.Problem : "Headwise is off: see the log.";
            trouble.Show(problem == null ? Angles.Missing : new Angles(0, -22));
            if (problem != null) trouble.Text = problem.Replace(". ", ".\n");
        }

        protected virtual void OnDestroy() => Stage?.Dispose();
    }
}
