using System;

namespace Headwise
{
    /// <summary>A position or direction on Unity's axes: x right, y up, z forward.</summary>
    public readonly struct Vec3
    {
        public static readonly Vec3 Missing = new Vec3(double.NaN, double.NaN, double.NaN);
        public static readonly Vec3 Forward = new Vec3(0, 0, 1);

        public readonly double X, Y, Z;

        public Vec3(double x, double y, double z) { X = x; Y = y; Z = z; }

        public double Length => Math.Sqrt(Dot(this, this));

        /// <summary>False for zeros and NaN, the two ways in which trackers report a lost eye.</summary>
        public bool IsDirection => Length > 1e-6 && Length < 1e6;

        public Vec3 Unit => this * (1 / Length);

        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator *(Vec3 a, double k) => new Vec3(a.X * k, a.Y * k, a.Z * k);
        public static double Dot(Vec3 a, Vec3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

        public static Vec3 Cross(Vec3 a, Vec3 b) =>
            new Vec3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

        /// <summary>In degrees; NaN if either is missing.</summary>
        public static double Angle(Vec3 a, Vec3 b) => Math.Atan2(Cross(a, b).Length, Dot(a, b)) / Angles.Radian;
    }

    /// <summary>A rotation, with the same components as Unity's Quaternion.</summary>
    public readonly struct Quat
    {
        public static readonly Quat Missing = new Quat(double.NaN, double.NaN, double.NaN, double.NaN);
        public static readonly Quat Identity = new Quat(0, 0, 0, 1);

        public readonly double X, Y, Z, W;

        public Quat(double x, double y, double z, double w) { X = x; Y = y; Z = z; W = w; }

        double SquaredLength => X * X + Y * Y + Z * Z + W * W;

        /// <summary>False for zeros and NaN, which mean that tracking is lost.</summary>
        public bool IsRotation => SquaredLength > 1e-6 && SquaredLength < 1e6;

        public Quat Inverse => new Quat(-X, -Y, -Z, W);

        /// <summary>An upright head that faces this way.</summary>
        public static Quat Facing(Angles way)
        {
            double yaw = way.Azimuth * Angles.Radian / 2, pitch = -way.Elevation * Angles.Radian / 2;
            return new Quat(0, Math.Sin(yaw), 0, Math.Cos(yaw)) * new Quat(Math.Sin(pitch), 0, 0, Math.Cos(pitch));
        }

        public static Quat operator *(Quat a, Quat b) => new Quat(
            a.W * b.X + a.X * b.W + a.Y * b.Z - a.Z * b.Y,
            a.W * b.Y + a.Y * b.W + a.Z * b.X - a.X * b.Z,
            a.W * b.Z + a.Z * b.W + a.X * b.Y - a.Y * b.X,
            a.W * b.W - a.X * b.X - a.Y * b.Y - a.Z * b.Z);

        public static Vec3 operator *(Quat q, Vec3 v)
        {
            var axis = new Vec3(q.X, q.Y, q.Z);
            Vec3 twice = Vec3.Cross(axis, v) * (2 / q.SquaredLength);
            return v + twice * q.W + Vec3.Cross(axis, twice);
        }
    }

    /// <summary>Fick angles in degrees, azimuth to the right and elevation up, or a change in them.</summary>
    public readonly struct Angles
    {
        /// <summary>Radians in a degree.</summary>
        public const double Radian = Math.PI / 180;

        public static readonly Angles Missing = new Angles(double.NaN, double.NaN);

        public readonly double Azimuth, Elevation;

        public Angles(double azimuth, double elevation) { Azimuth = azimuth; Elevation = elevation; }

        public bool IsMissing => double.IsNaN(Azimuth + Elevation);
        public double Length => Math.Sqrt(Dot(this, this));

        /// <summary>Which way a change points: 0 right, 90 up, 180 left, -90 down.</summary>
        public double Bearing => Math.Atan2(Elevation, Azimuth) / Radian;

        public Vec3 Direction => Quat.Facing(this) * Vec3.Forward;

        public static Angles Of(Vec3 v) =>
            new Angles(Math.Atan2(v.X, v.Z) / Radian, Math.Atan2(v.Y, Math.Sqrt(v.X * v.X + v.Z * v.Z)) / Radian);

        public static Angles Polar(double length, double bearing) =>
            new Angles(length * Math.Cos(bearing * Radian), length * Math.Sin(bearing * Radian));

        /// <summary>The same angle, from -180 to 180.</summary>
        public static double Wrap(double degrees) => degrees - 360 * Math.Round(degrees / 360);

        /// <summary>The change that leads here from <paramref name="start"/>, the short way round.</summary>
        public Angles From(Angles start) => new Angles(Wrap(Azimuth - start.Azimuth), Elevation - start.Elevation);

        /// <summary>The angle between two directions, in degrees; NaN if either is missing.</summary>
        public double AngleTo(Angles other) => Vec3.Angle(Direction, other.Direction);

        public static Angles operator +(Angles a, Angles b) =>
            new Angles(a.Azimuth + b.Azimuth, a.Elevation + b.Elevation);

        public static Angles operator -(Angles a, Angles b) => a + b * -1;
        public static Angles operator *(Angles a, double k) => new Angles(a.Azimuth * k, a.Elevation * k);
        public static double Dot(Angles a, Angles b) => a.Azimuth * b.Azimuth + a.Elevation * b.Elevation;
    }
}
