"""The last few seconds of a segment: rotation, velocity and speed at each step, by the step's index.

The head is taken as still before the segment's first pose and after its last, so that the filters reach both ends.
"""

from libc.stdint cimport int64_t

from core.geometry cimport Quaternion, Vector, norm, scale, small_turn
from core.head_clock cimport RATE, STEP

cdef enum:
    CAPACITY = 1024  # holds LOOKBACK, the longest window, a batch and the padding
    LOOKBACK = 250  # the farthest that an onset is dated back
    LONGEST_REACH = 62

cdef struct Trace:
    double origin  # the time of step 0
    int64_t steps  # that the segment has had
    int64_t held  # rotations, with the padding
    int64_t derived  # velocities and speeds
    int64_t ready  # steps that a method may judge
    int span  # a velocity is the turn from this many steps before to as many after
    int reach  # steps of velocity that the method's filter needs on each side
    bint smoothing
    double weights[LONGEST_REACH + 1]
    Quaternion rotation[CAPACITY]
    Vector velocity[CAPACITY]  # in deg/s about the head's own axes
    double speed[CAPACITY]
    double smoothed[CAPACITY]


cdef inline int64_t slot(int64_t index) noexcept nogil:
    return index & (CAPACITY - 1)


cdef inline double time_of(const Trace* trace, int64_t index) noexcept nogil:
    return trace.origin + index * STEP


cdef inline void start(Trace* trace, double time, Quaternion rotation) noexcept nogil:
    cdef int index
    trace.origin = time
    trace.steps = trace.held = trace.ready = 0
    trace.derived = -trace.reach
    for index in range(-trace.reach - trace.span, 0):
        trace.rotation[slot(index)] = rotation


cdef inline void append(Trace* trace, Quaternion rotation) noexcept nogil:
    trace.rotation[slot(trace.steps)] = rotation
    trace.steps += 1
    trace.held = trace.steps


cdef inline void pad(Trace* trace) noexcept nogil:
    while trace.held < trace.steps + trace.span + trace.reach:
        trace.rotation[slot(trace.held)] = trace.rotation[slot(trace.steps - 1)]
        trace.held += 1


cdef inline void smooth(Trace* trace, int64_t first, int64_t last) noexcept nogil:
    """One weight at a time, over steps whose slots all lie in a row, so that the loops vectorise."""
    cdef int64_t index, count, distance
    cdef double weight
    cdef double* result
    cdef const double* before
    cdef const double* after
    for index in range(first, last):
        trace.smoothed[slot(index)] = trace.weights[0] * trace.speed[slot(index)]
    for distance in range(1, trace.reach + 1):
        weight = trace.weights[distance]
        index = first
        while index < last:
            count = min(last - index, CAPACITY - max(slot(index - distance), slot(index), slot(index + distance)))
            result = &trace.smoothed[slot(index)]
            before, after = &trace.speed[slot(index - distance)], &trace.speed[slot(index + distance)]
            index += count
            for count in range(count):
                result[count] += weight * (before[count] + after[count])


cdef inline void derive(Trace* trace) noexcept nogil:
    """Works out all that the rotations so far allow."""
    cdef int64_t index, span = trace.span, last = trace.held - span
    cdef double per_second = RATE / (2 * span)
    cdef Vector velocity
    for index in range(trace.derived, last):
        velocity = scale(small_turn(trace.rotation[slot(index - span)], trace.rotation[slot(index + span)]), per_second)
        trace.velocity[slot(index)] = velocity
        trace.speed[slot(index)] = norm(velocity)
    trace.derived = max(trace.derived, last)
    last = max(trace.derived - trace.reach, 0)
    if trace.smoothing:
        smooth(trace, trace.ready, last)
    trace.ready = last
