// Stand-ins for the parts of the Input System package that Headwise uses.
using System;
using StandIn;

namespace UnityEngine.InputSystem
{
    public enum Key { Space, F, J, N, S, UpArrow, DownArrow, RightArrow, LeftArrow }

    public class Keyboard
    {
        public static Keyboard current { get; } = new Keyboard();

        public Controls.ButtonControl this[Key key] => new Controls.ButtonControl
        {
            isPressed = Hardware.Keys.Contains((KeyCode)Enum.Parse(typeof(KeyCode), key.ToString())),
        };
    }

    public class Mouse
    {
        public static Mouse current { get; } = new Mouse();

        public Controls.Vector2Control position { get; } = new Controls.Vector2Control();
        public Controls.ButtonControl leftButton => new Controls.ButtonControl { isPressed = Hardware.MouseButtons[0] };
        public Controls.ButtonControl rightButton =>
            new Controls.ButtonControl { isPressed = Hardware.MouseButtons[1] };
    }
}

namespace UnityEngine.InputSystem.Controls
{
    public class ButtonControl
    {
        public bool isPressed { get; internal set; }
    }

    public class Vector2Control
    {
        public Vector2 ReadValue() => new Vector2(Hardware.Mouse.x, Hardware.Mouse.y);
    }
}
