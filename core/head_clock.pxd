"""Turns head poses, as devices deliver them, into segments of even 125 Hz steps.

Call `push` with each pose, then `next_step` until it returns false. Zeroed memory is a stopped clock.
"""

from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t

from core.geometry cimport (
    Quaternion, Vector, blend, dot, norm, overlap, scale, scale_quaternion, small_turn, subtract
)
from core.maths cimport finite

cdef extern from *:
    const double STEP "0.008"
    const double RATE "125.0"
    const double SAME_TIME "2e-6"  # above a double's rounding at any epoch, so the clock's origin cannot matter
    const double LONGEST_GAP "0.25"
    const double LARGEST_SETBACK "0.05"  # less is a late sample, more is a clock that was reset

cdef enum Verdict:
    CONTINUED
    RESTARTED  # the segment before, if any, has ended, and this pose begins another
    STOPPED  # the segment has ended, and none has begun

cdef struct Step:
    double time  # on the caller's clock
    int64_t index  # within the segment
    Quaternion rotation
    Vector turn  # since the step before: a rotation vector in the head's frame, in degrees
    Vector velocity  # of the position, in the world
    bint has_position

cdef struct HeadClock:
    bint running
    bint resting  # the pose has repeated for too long to be merely stale
    bint has_position
    double origin  # the time of step 0; the other times count from it
    double earlier_time, later_time
    Quaternion earlier, later  # the two poses that the next steps lie between
    Quaternion pushed, stepped
    Vector position, velocity
    Vector last_turn  # between the last two poses, even if it was a jump
    double last_interval  # that the last turn took; 0 if it was a jump
    int64_t index


cdef inline Verdict stop(HeadClock* clock) noexcept nogil:
    cdef bint was_running = clock.running
    clock.running = False
    return STOPPED if was_running else CONTINUED


cdef inline Verdict restart(HeadClock* clock, double time, Quaternion rotation) noexcept nogil:
    clock.running = True
    clock.resting = False
    clock.origin = time
    clock.earlier_time = -STEP
    clock.later_time = clock.last_interval = 0
    clock.index = 0
    clock.earlier = clock.later = clock.stepped = rotation
    clock.velocity = Vector(0, 0, 0)
    return RESTARTED


cdef inline double last_speed(const HeadClock* clock) noexcept nogil:
    return norm(clock.last_turn) / max(clock.last_interval, 0.004) if clock.last_interval else 0.0


cdef inline double to_unit(double size) noexcept nogil:
    """1 / sqrt(size). Nearly every size is close to 1, where a series is as good and much faster."""
    cdef double excess = size - 1
    if fabs(excess) < 1e-3:
        return (1 - 0.5 * excess) + excess * excess * (0.375 - 0.3125 * excess)
    return 1 / sqrt(size)


cdef inline bint is_jump(HeadClock* clock, Vector turn, double interval) noexcept nogil:
    """Whether no neck could have made this turn: a recentre or a snap turn."""
    if dot(turn, turn) < 4:  # the usual case, settled without a root or a division
        return False
    # Poses can arrive in bursts, so a short interval is taken as a whole frame.
    cdef double frame = max(interval, 0.011), angle = norm(turn)
    if angle < 2 + 2.5 * last_speed(clock) * frame + 4000 * frame * frame:
        return False
    # A turn that carries on from the one before is an abrupt start after all.
    return angle > 1000 * frame or dot(turn, clock.last_turn) < 0.4 * angle * angle


cdef inline void follow_position(HeadClock* clock, const double* position, double interval) noexcept nogil:
    cdef bint had_position = clock.has_position
    cdef Vector now, shift
    clock.velocity = Vector(0, 0, 0)
    clock.has_position = position != NULL and finite(position[0] + position[1] + position[2])
    if clock.has_position:
        now = Vector(position[0], position[1], position[2])
        shift = subtract(now, clock.position)
        clock.position = now
        if had_position and interval > 0 and dot(shift, shift) < 0.25:  # half a metre at once is a teleport
            clock.velocity = scale(shift, 1 / interval)


cdef inline Verdict push(HeadClock* clock, double time, const double* xyzw, const double* position) noexcept nogil:
    if not finite(time):
        return CONTINUED
    cdef double interval = time - clock.origin - clock.later_time
    cdef bint broken = not clock.running or not -LARGEST_SETBACK < interval < LONGEST_GAP + SAME_TIME
    cdef Quaternion rotation = Quaternion(xyzw[0], xyzw[1], xyzw[2], xyzw[3])
    cdef double size = overlap(rotation, rotation)
    if not 1e-6 < size < 1e6:
        return stop(clock) if broken else CONTINUED
    if not broken and interval < SAME_TIME:
        return CONTINUED

    if overlap(rotation, clock.later) < 0:
        rotation = scale_quaternion(rotation, -1)
    cdef bint repeated = (
        rotation.x == clock.pushed.x and rotation.y == clock.pushed.y
        and rotation.z == clock.pushed.z and rotation.w == clock.pushed.w
    )
    # A fast head cannot stop dead, so its repeats are doubted for longer.
    if repeated and not broken and not clock.resting and interval < (0.123 if last_speed(clock) > 20 else 0.053):
        return CONTINUED
    clock.resting = repeated
    clock.pushed = rotation
    rotation = scale_quaternion(rotation, to_unit(size))

    cdef Vector turn = small_turn(clock.later, rotation)
    cdef bint jumped = not broken and is_jump(clock, turn, interval)
    clock.last_turn = Vector(0, 0, 0) if broken else turn
    follow_position(clock, position, interval)
    if broken or jumped:
        return restart(clock, time, rotation)
    clock.last_interval = interval
    clock.earlier, clock.earlier_time = clock.later, clock.later_time
    clock.later, clock.later_time = rotation, time - clock.origin
    return CONTINUED


cdef inline bint next_step(HeadClock* clock, Step* step) noexcept nogil:
    cdef double elapsed = clock.index * STEP
    if not clock.running or elapsed > clock.later_time + SAME_TIME:
        return False
    step.time = clock.origin + elapsed
    step.index = clock.index
    step.rotation = blend(
        clock.earlier, clock.later, (elapsed - clock.earlier_time) / (clock.later_time - clock.earlier_time)
    )
    step.turn = small_turn(clock.stepped, step.rotation)
    step.velocity = clock.velocity
    step.has_position = clock.has_position
    clock.stepped = step.rotation
    clock.index += 1
    return True
