using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Headwise
{
    /// <summary>
    /// Flat shapes and text on a sphere around the viewer, placed and sized in degrees. The overlay and the samples
    /// draw with it: sprites need no assets, and show in every render pipeline.
    /// </summary>
    public sealed class Stage : IDisposable
    {
#if UNITY_2022_2_OR_NEWER
        const string BuiltInFont = "LegacyRuntime.ttf";
#else
        const string BuiltInFont = "Arial.ttf";
#endif

        readonly List<Object> owned = new List<Object>();
        Sprite disc, square;

        public Stage(string name, Transform parent)
        {
            Root = new GameObject(name).transform;
            Root.SetParent(parent, false);
            owned.Add(Root.gameObject);
        }

        /// <summary>At the sphere's centre. Angles count from its forward direction.</summary>
        public Transform Root { get; }

        /// <summary>The length on the sphere that spans so many degrees.</summary>
        public static float Metres(double degrees) =>
            (float)(2 * Viewpoint.Radius * Math.Tan(degrees * Angles.Radian / 2));

        /// <summary>Every figure starts hidden. A higher layer covers a lower one.</summary>
        public Figure Disc(string name, double diameter, Color colour, int layer = 0)
        {
            if (disc == null) disc = Paint(128, (x, y) => new Color(1, 1, 1, Edge(x, y, 128)));
            return Picture(name, disc, diameter, diameter, colour, layer);
        }

        public Figure Panel(string name, double width, double height, Color colour, int layer = 0)
        {
            if (square == null) square = Paint(4, (x, y) => Color.white);
            return Picture(name, square, width, height, colour, layer);
        }

        public Figure Picture(string name, Sprite sprite, double width, double height, Color colour, int layer = 0)
        {
            var renderer = Child(name).AddComponent<SpriteRenderer>();
            renderer.sprite = sprite;
            renderer.sortingOrder = layer;
            renderer.transform.localScale = new Vector3(Metres(width), Metres(height), 1);
            return new Figure(renderer) { Colour = colour };
        }

        /// <param name="height">Of a line, in degrees.</param>
        public Caption Text(string name, double height, Color colour, int layer = 10)
        {
            const int Pixels = 64;
            var mesh = Child(name).AddComponent<TextMesh>();
            mesh.font = Resources.GetBuiltinResource<Font>(BuiltInFont);
            mesh.fontSize = Pixels;
            mesh.characterSize = 10 * Metres(height) / Pixels;  // a TextMesh draws ten pixels to the metre
            mesh.anchor = TextAnchor.MiddleCenter;
            mesh.alignment = TextAlignment.Center;
            mesh.richText = false;
            mesh.color = colour;
            var renderer = mesh.GetComponent<MeshRenderer>();
            renderer.sharedMaterial = mesh.font.material;
            renderer.sortingOrder = layer;
            return new Caption(mesh);
        }

        /// <summary>A square sprite, from the colour at each x and y between -0.5 and 0.5.</summary>
        /// <param name="sharp">Leaves out mipmaps, which would wash out a fine grating.</param>
        public Sprite Paint(int side, Func<double, double, Color> colourAt, bool sharp = false)
        {
            var pixels = new Color[side * side];
            for (int i = 0; i < pixels.Length; i++)
                pixels[i] = colourAt((i % side + 0.5) / side - 0.5, (i / side + 0.5) / side - 0.5);
            var texture = new Texture2D(side, side, TextureFormat.RGBA32, !sharp) { wrapMode = TextureWrapMode.Clamp };
            texture.SetPixels(pixels);
            texture.Apply();
            Sprite sprite = Sprite.Create(texture, new Rect(0, 0, side, side), new Vector2(0.5f, 0.5f), side);
            owned.Add(sprite);
            owned.Add(texture);
            return sprite;
        }

        /// <summary>The opacity, for <see cref="Paint"/>, that cuts a sprite to a smooth disc.</summary>
        public static float Edge(double x, double y, int side) =>
            (float)Math.Max(0, Math.Min(1, (0.5 - Math.Sqrt(x * x + y * y)) * side));

        public void Dispose()
        {
            foreach (Object item in owned) Object.Destroy(item);
            owned.Clear();
        }

        GameObject Child(string name)
        {
            var child = new GameObject(name);
            child.transform.SetParent(Root, false);
            child.SetActive(false);
            return child;
        }
    }

    /// <summary>Something on a stage.</summary>
    public abstract class Prop
    {
        protected Prop(Transform transform) => Transform = transform;

        public Transform Transform { get; }

        /// <summary>Shows it there, facing the centre. Missing angles hide it.</summary>
        /// <param name="tilt">Clockwise, in degrees.</param>
        public void Show(Angles place, double tilt = 0)
        {
            Transform.gameObject.SetActive(!place.IsMissing);
            if (place.IsMissing) return;
            double half = -tilt * Angles.Radian / 2;
            Transform.localPosition = (place.Direction * Viewpoint.Radius).ToUnity();
            Transform.localRotation = (Quat.Facing(place) * new Quat(0, 0, Math.Sin(half), Math.Cos(half))).ToUnity();
        }

        public void Hide() => Show(Angles.Missing);
    }

    public sealed class Figure : Prop
    {
        readonly SpriteRenderer renderer;

        internal Figure(SpriteRenderer renderer) : base(renderer.transform) => this.renderer = renderer;

        public Color Colour { set => renderer.color = value; }
    }

    public sealed class Caption : Prop
    {
        readonly TextMesh mesh;

        internal Caption(TextMesh mesh) : base(mesh.transform) => this.mesh = mesh;

        public string Text { set => mesh.text = value; }
    }
}
