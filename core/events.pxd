"""Joins states into events. A change of state can be dated back, so an event is summed up well behind the stream."""

from libc.math cimport fabs
from libc.stdint cimport int64_t

from core cimport motion, shape
from core.abi_types cimport HW_HEAD_GESTURE, HW_NO_SHAPE, HW_STILL, HW_STROKE, hw_event
from core.geometry cimport Point, Quaternion, angle_between, fick, forward, minus, overlap
from core.maths cimport missing
from core.motion cimport MEMORY, Moment, Motion

cdef extern from *:
    const double SMALLEST_EVENT "0.5"  # degrees; less is the sway of a living head

cdef enum:
    HINDSIGHT = 230  # steps by which a change can be dated back
    SHORTEST_PART = 10  # steps; a shorter start of a movement belongs to what follows it
    WAITING = 64  # events

cdef struct Events:
    int state
    bint head_only
    int64_t start, summed  # the steps of the open event, up to the one summed last
    double onset, peak
    Quaternion first, farthest
    Quaternion pivot, tip  # the ends of the leg under way
    double least_overlap, largest_leg
    double p_total
    int64_t p_count
    shape.Shape shape
    float p_gesture[MEMORY]
    hw_event waiting[WAITING]
    int64_t taken, made


cdef inline void follow_legs(Events* events, Moment* moment) noexcept nogil:
    """Legs are measured as whole rotations, since the nose of someone who looks down moves less than the head turns."""
    cdef int64_t pivot_at = events.shape.pivot_at
    shape.add(&events.shape, events.summed, moment.path)
    if events.shape.pivot_at != pivot_at:
        events.largest_leg = max(events.largest_leg, angle_between(events.pivot, events.tip))
        events.pivot = events.tip
    if events.shape.tip_at == events.summed:
        events.tip = moment.step.rotation


cdef inline void sum_up_to(Events* events, Motion* head, int64_t index) noexcept nogil:
    cdef Moment* moment
    cdef double nearness
    cdef float p
    while events.summed < index:
        events.summed += 1
        moment = motion.at(head, events.summed)
        events.peak = max(events.peak, moment.speed)
        nearness = fabs(overlap(events.first, moment.step.rotation))
        if nearness < events.least_overlap:
            events.least_overlap, events.farthest = nearness, moment.step.rotation
        p = events.p_gesture[events.summed & (MEMORY - 1)]
        if p == p:
            events.p_total += p
            events.p_count += 1
        follow_legs(events, moment)


cdef inline void close(Events* events, Motion* head, int64_t index) noexcept nogil:
    sum_up_to(events, head, index)
    cdef Moment* last = motion.at(head, index)
    cdef Point start = fick(forward(events.first)), end = fick(forward(last.step.rotation))
    cdef Point last_leg = minus(events.shape.tip, events.shape.pivot)
    cdef double farthest = angle_between(events.first, events.farthest)
    if farthest < SMALLEST_EVENT:
        return
    cdef hw_event* event = &events.waiting[events.made % WAITING]
    event.onset, event.offset, event.state = events.onset, last.step.time, events.state
    event.shape = shape.name(&events.shape, events.head_only) if events.state == HW_HEAD_GESTURE else HW_NO_SHAPE
    event.strokes, event.head_only = max(events.shape.legs, 1), events.head_only
    event.amplitude = farthest
    if event.shape > HW_STROKE:
        event.amplitude = max(events.largest_leg, angle_between(events.pivot, events.tip))
    event.peak_velocity = events.peak
    event.direction = shape.direction(events.shape.first_leg if events.shape.legs else last_leg)
    event.p_gesture = <float>(events.p_total / events.p_count) if events.p_count else missing()
    event.start_azimuth, event.start_elevation, event.end_azimuth, event.end_elevation = start.x, start.y, end.x, end.y
    events.made += 1
    events.taken = max(events.taken, events.made - WAITING)


cdef inline void change(Events* events, Motion* head, int state, bint head_only, int64_t index) noexcept nogil:
    """Enters a state as of an earlier step."""
    if events.state != HW_STILL:
        index = max(index, events.summed)
        if state != HW_STILL and index - events.start < SHORTEST_PART:
            events.state, events.head_only = state, head_only
            return
        if index > events.start:
            close(events, head, index)
    cdef Moment* first = motion.at(head, index)
    events.state, events.head_only = state, head_only
    events.start = events.summed = index
    events.onset = first.step.time
    events.first = events.farthest = events.pivot = events.tip = first.step.rotation
    events.peak = events.p_total = events.largest_leg = 0
    events.least_overlap, events.p_count = 1, 0
    shape.begin(&events.shape, index, first.path)


cdef inline void note(Events* events, Motion* head, int64_t now, float p_gesture) noexcept nogil:
    events.p_gesture[now & (MEMORY - 1)] = p_gesture
    if events.state != HW_STILL:
        sum_up_to(events, head, now - HINDSIGHT)


cdef inline bint take(Events* events, hw_event* event) noexcept nogil:
    if events.taken == events.made:
        return False
    event[0] = events.waiting[events.taken % WAITING]
    events.taken += 1
    return True
