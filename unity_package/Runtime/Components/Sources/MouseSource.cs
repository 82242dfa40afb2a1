using System.Collections.Generic;
using UnityEngine;

namespace Headwise
{
    /// <summary>
    /// A head and eyes worked by hand, whose movements go through the real classifier. Drag with the right button to
    /// look around, with the left to turn the head while the eyes hold, and with both to move the eyes alone. The arrow
    /// keys swipe, N nods and S shakes.
    /// </summary>
    public sealed class MouseSource : IRowSource
    {
        const double DegreesPerPixel = 0.1;

        readonly Controls controls = new Controls();
        readonly Puppet puppet = new Puppet { Position = Vec3.Missing };
        Vector2 lastMouse;
        bool dragging;

        public string Problem => null;

        public void Read(double now, List<Row> rows)
        {
            Vector2 mouse = Controls.MousePosition;
            Angles drag = new Angles(mouse.x - lastMouse.x, mouse.y - lastMouse.y) * DegreesPerPixel;
            if (dragging && drag.Length > 0)
            {
                if (Controls.LeftMouse && Controls.RightMouse) puppet.Glance(puppet.Target + drag);
                else if (Controls.RightMouse) puppet.Look(puppet.Target + drag);
                else if (Controls.LeftMouse) puppet.Turn(drag);
            }
            (lastMouse, dragging) = (mouse, Controls.LeftMouse || Controls.RightMouse);

            controls.Poll();
            for (Control arrow = Control.Right; arrow <= Control.Down; arrow++)
                if (controls.Pressed(arrow)) puppet.Swipe((StrokeDirection)arrow);
            if (controls.Pressed(Control.Nod)) puppet.Nod();
            if (controls.Pressed(Control.Shake)) puppet.Shake();
            puppet.Advance(now, rows);
        }

        public void Dispose() { }
    }
}
