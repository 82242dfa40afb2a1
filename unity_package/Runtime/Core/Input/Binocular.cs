namespace Headwise
{
    /// <summary>Joins two eyes into one gaze that does not jump, as a saccade would, when one eye is lost.</summary>
    public sealed class Binocular
    {
        Vec3 halfApart;

        /// <summary>Either may be missing.</summary>
        public Vec3 Combine(Vec3 left, Vec3 right)
        {
            if (left.IsDirection && right.IsDirection) halfApart = (right.Unit - left.Unit) * 0.5;
            if (left.IsDirection) return (left.Unit + halfApart).Unit;
            return right.IsDirection ? (right.Unit - halfApart).Unit : Vec3.Missing;
        }
    }
}
