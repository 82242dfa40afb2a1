"""The decision tree: judges each step by its smoothed speed and the head's angle from a forward direction."""

from core.detectors.interface cimport HW_FORWARD_AZIMUTH, HW_FORWARD_ELEVATION
from core.geometry cimport Point, Quaternion, Vector, cross, dot, fick, forward, norm
from core.maths cimport DEGREES, atan2_degrees, finite, sine_cosine

cdef struct Tree:
    bint has_first_pose
    Point first_pose, angles
    Vector ahead


cdef inline void configure(Tree* method, const double* settings) noexcept nogil:
    cdef double azimuth = settings[HW_FORWARD_AZIMUTH], elevation = settings[HW_FORWARD_ELEVATION]
    cdef double right, front, up, level
    method.angles.x = azimuth if finite(azimuth) else method.first_pose.x
    method.angles.y = elevation if finite(elevation) else method.first_pose.y
    sine_cosine(method.angles.x / DEGREES, &right, &front)
    sine_cosine(method.angles.y / DEGREES, &up, &level)
    method.ahead = Vector(right * level, up, front * level)


cdef inline void restart(Tree* method, const double* settings, Quaternion rotation) noexcept nogil:
    if not method.has_first_pose:
        method.has_first_pose = True
        method.first_pose = fick(forward(rotation))
        configure(method, settings)


cdef inline double angle_from_ahead(const Tree* method, Quaternion rotation) noexcept nogil:
    cdef Vector facing = forward(rotation)
    return atan2_degrees(norm(cross(facing, method.ahead)), dot(facing, method.ahead))
