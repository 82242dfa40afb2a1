using System;

namespace Headwise
{
    /// <summary>A sphere fixed in tracking space, on which things are placed by their angles from its centre.</summary>
    public readonly struct Viewpoint
    {
        public const double Radius = 2;

        public readonly Vec3 Centre;

        /// <summary>The azimuth in tracking space that counts as straight ahead.</summary>
        public readonly double Heading;

        public Viewpoint(Vec3 centre, double heading) { Centre = centre; Heading = heading; }

        /// <summary>A direction in tracking space, counted from straight ahead.</summary>
        public Angles Relative(Angles way) => way.From(new Angles(Heading, 0));

        /// <summary>
        /// Where a ray meets the sphere. A head that turns also moves, which would otherwise put gaze a degree out.
        /// </summary>
        /// <param name="from">If it is missing, or outside the sphere, the centre.</param>
        public Angles Hit(Vec3 from, Angles way)
        {
            Vec3 offset = from - Centre, direction = way.Direction;
            if (!(offset.Length < Radius)) return Relative(way);
            double along = Vec3.Dot(offset, direction);
            double reach = Math.Sqrt(along * along + Radius * Radius - Vec3.Dot(offset, offset)) - along;
            return Relative(Angles.Of(offset + direction * reach));
        }
    }
}
