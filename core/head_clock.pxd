"""Turns head poses, as devices deliver them, into segments of even 125 Hz steps.

Call `push` with each pose, then `next_step` until it returns false. Zeroed memory is a stopped clock.
"""

from libc.math cimport fabs, sqrt
from libc.stdint cimport int64_t

from core.geometry cimport (
    Quaternion, Vector, dot, mix, norm, normalise, overlap, scale, scale_quaternion, small_turn, subtract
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
    Vector jump  # that began the segment; zero if none did
    double last_interval  # between those two poses; 0 at a segment's first
    int64_t index


cdef inline Verdict stop(HeadClock* clock) noexcept nogil:
    cdef bint was_running = clock.running
    clock.running = False
    return STOPPED if was_running else CONTINUED


cdef inline Verdict restart(HeadClock* clock, double time, Quaternion rotation, Vector jump) noexcept nogil:
    clock.running = True
    clock.jump = jump
    clock.resting = False
    clock.origin = time
    clock.earlier_time = -STEP
    clock.later_time = clock.last_interval = 0
    clock.index = 0
    clock.earlier = clock.later = clock.stepped = rotation
    clock.velocity = Vector(0, 0, 0)
    return RESTARTED


cdef inline Vector last_turn(const HeadClock* clock) noexcept nogil:
    return small_turn(clock.earlier, clock.later) if clock.last_interval else clock.jump


cdef inline double last_speed(const HeadClock* clock) noexcept nogil:
    return norm(last_turn(clock)) / max(clock.last_interval, 0.004) if clock.last_interval else 0.0


cdef inline double to_unit(double size) noexcept nogil:
    """1 / sqrt(size). Nearly every size is close to 1, where a series is as good and much faster."""
    cdef double excess = size - 1
    if fabs(excess) < 1e-3:
        return (1 - 0.5 * excess) + excess * excess * (0.375 - 0.3125 * excess)
    return 1 / sqrt(size)


cdef inline bint is_stale(const HeadClock* clock, double repeated_for) noexcept nogil:
    """A fast head cannot stop dead, so its repeats are doubted for longer."""
    return repeated_for < 0.053 or (repeated_for < 0.123 and last_speed(clock) > 20)


cdef inline bint is_jump(const HeadClock* clock, Vector turn, double interval) noexcept nogil:
    """Whether no neck could have made this turn: a recentre or a snap turn."""
    # Poses can arrive in bursts, so a short interval is taken as a whole frame.
    cdef double frame = max(interval, 0.011), angle = norm(turn)
    if angle < 2 + 2.5 * last_speed(clock) * frame + 4000 * frame * frame:
        return False
    # A turn that carries on from the one before is an abrupt start after all.
    return angle > 1000 * frame or dot(turn, last_turn(clock)) < 0.4 * angle * angle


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

    cdef double nearness = overlap(rotation, clock.later)
    if nearness < 0:
        rotation = scale_quaternion(rotation, -1)
    cdef bint repeated = (
        rotation.x == clock.pushed.x and rotation.y == clock.pushed.y
        and rotation.z == clock.pushed.z and rotation.w == clock.pushed.w
    )
    if repeated and not broken and not clock.resting and is_stale(clock, interval):
        return CONTINUED
    clock.resting = repeated
    clock.pushed = rotation
    rotation = scale_quaternion(rotation, to_unit(size))

    follow_position(clock, position, interval)
    if broken:
        return restart(clock, time, rotation, Vector(0, 0, 0))
    cdef Vector turn
    if nearness * nearness < 0.9998 * size:  # over 1.6 degrees: most turns are less, and need not be worked out
        turn = small_turn(clock.later, rotation)
        if is_jump(clock, turn, interval):
            return restart(clock, time, rotation, turn)
    clock.last_interval = interval
    clock.earlier, clock.earlier_time = clock.later, clock.later_time
    clock.later, clock.later_time = rotation, time - clock.origin
    return CONTINUED


cdef inline bint next_mix(HeadClock* clock, Quaternion* rotation) noexcept nogil:
    """In place of `next_step`, for a caller that needs only rotations, and normalises many at once."""
    cdef double elapsed = clock.index * STEP
    if not clock.running or elapsed > clock.later_time + SAME_TIME:
        return False
    rotation[0] = mix(
        clock.earlier, clock.later, (elapsed - clock.earlier_time) / (clock.later_time - clock.earlier_time)
    )
    clock.index += 1
    return True


cdef inline bint next_step(HeadClock* clock, Step* step) noexcept nogil:
    if not next_mix(clock, &step.rotation):
        return False
    step.index = clock.index - 1
    step.time = clock.origin + step.index * STEP
    step.rotation = normalise(step.rotation)
    step.turn = small_turn(clock.stepped, step.rotation)
    step.velocity = clock.velocity
    step.has_position = clock.has_position
    clock.stepped = step.rotation
    return True
