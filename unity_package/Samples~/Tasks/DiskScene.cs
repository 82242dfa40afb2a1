using System;
using System.Collections.Generic;
using UnityEngine;

namespace Headwise.Samples
{
    /// <summary>Add this to an empty object and press Play. Its recordings suit `headwise label` and BMAT.</summary>
    [AddComponentMenu("Headwise/Tasks/Disks")]
    public sealed class DiskScene : TaskScene
    {
        const int Pixels = 128;

        [Tooltip("Sizes in degrees, frequencies in cycles a degree, and times in seconds.")]
        public DiskDesign design = new DiskDesign();

        readonly Dictionary<double, Figure> patches = new Dictionary<double, Figure>();
        Disks disks;
        Figure disk, ring, inside;

        protected override string Name => "disks";
        protected override object[] Settings => new object[] { design };

        protected override HeadTask Create(Notes notes)
        {
            disks = new Disks(design, notes, participant, seed);
            disks.TrialStarted += Tracker.MarkTrial;
            double size = design.diskDiameter;
            disk = Stage.Disc("Disk", size, Grey(0.5));
            ring = Stage.Disc("O", 0.8, Color.black, 1);
            inside = Stage.Disc("Inside the O", 0.5, Grey(0.5), 2);
            foreach (double frequency in design.frequencies)
            {
                Sprite patch = Stage.Paint(
                    Pixels,
                    (x, y) => Grey(Disks.Gabor(x * size, y * size, frequency, size), Stage.Edge(x, y, Pixels)),
                    sharp: true);
                patches[frequency] = Stage.Picture("Gabor", patch, size, size, Color.white, 1);
            }
            return disks;
        }

        protected override void DrawTask()
        {
            disk.Show(disks.Disk);
            ring.Show(disks.Phase == DiskPhase.Fixation ? disks.Disk : Angles.Missing);
            inside.Show(disks.Phase == DiskPhase.Fixation ? disks.Disk : Angles.Missing);
            foreach (KeyValuePair<double, Figure> patch in patches)
            {
                bool shown = disks.Phase == DiskPhase.Gabor && patch.Key == disks.Trial.Frequency;
                patch.Value.Show(shown ? disks.Disk : Angles.Missing, disks.Trial.Tilt);
            }
        }

        /// <summary>For a display whose gamma is 2.2, so that the patch's mean is the disk's grey.</summary>
        static Color Grey(double luminance, float opacity = 1)
        {
            var level = (float)Math.Pow(luminance, 1 / 2.2);
            return new Color(level, level, level, opacity);
        }
    }
}
