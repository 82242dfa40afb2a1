"""Settles each step's state from a method's vote and what the eye allows, and dates changes back for the events."""

from libc.stdint cimport int64_t

from core cimport events, motion, shape
from core.abi_types cimport HW_HEAD_GAZE, HW_HEAD_GESTURE, HW_STILL, HW_UNKNOWN
from core.events cimport HINDSIGHT, Events
from core.gaze cimport gaze_turn
from core.geometry cimport angle_between, length
from core.saccades cimport LARGE_SACCADE
from core.signals cimport Signals, ago
from core.strokes cimport Strokes

cdef extern from *:
    const double SMALLEST_SHIFT "1.5"  # degrees that a Head-Gaze event covers before a new stroke begins another

cdef enum:
    LONGEST_BLINK = 50  # steps for which a movement keeps its class without the eye
    YOUNG = 125  # steps, for a stroke or a movement

cdef struct Judge:
    bint head_only_allowed
    int state
    bint head_only
    shape.Shape gesture  # kept up to the present, unlike the event's own
    int earlier_strokes  # keeps the live count rising when a gesture is split in two
    shape.Shape rhythm  # of the whole movement
    Events events


cdef inline bint is_blinking(Judge* judge, Signals* signals) noexcept nogil:
    return (
        judge.state in (HW_HEAD_GAZE, HW_HEAD_GESTURE) and not judge.head_only
        and (judge.state == HW_HEAD_GESTURE or not signals.gaze.frozen)  # some trackers freeze for a blink
        and signals.now - signals.gaze.usable_at <= LONGEST_BLINK
    )


cdef inline bint has_held_throughout(Signals* signals) noexcept nogil:
    """Whether the movement is young, and gaze has stayed put since shortly before it."""
    cdef int64_t steps = signals.now - signals.strokes.movement_start
    return (
        steps < YOUNG and signals.saccades.large.end <= signals.strokes.movement_start
        and length(gaze_turn(&signals.gaze, signals.now, <int>steps + 25)) < LARGE_SACCADE
    )


cdef inline bint begins_another_shift(Judge* judge, Signals* signals) noexcept nogil:
    """The head of someone who looks about or walks may never stop, so Head-Gaze is parted at its strokes."""
    return (
        signals.strokes.began and not has_held_throughout(signals)  # which may yet prove to be one gesture
        and angle_between(judge.events.first, motion.at(&signals.head, signals.strokes.start).step.rotation)
        > SMALLEST_SHIFT
    )


cdef inline int64_t real_start(Judge* judge, Signals* signals, int state, bint head_only) noexcept nogil:
    """When a state that has just been recognised began."""
    cdef Strokes* strokes = &signals.strokes
    cdef int64_t now = signals.now
    if state == HW_STILL:
        return strokes.movement_end
    if judge.state == HW_STILL:
        return strokes.movement_start
    if head_only:
        return judge.rhythm.beats_start
    if state == HW_UNKNOWN:
        return now if judge.head_only else signals.gaze.usable_at
    if judge.state == HW_UNKNOWN:
        return now
    if state == HW_HEAD_GESTURE:
        if has_held_throughout(signals):
            return strokes.movement_start
        return max(strokes.start, signals.saccades.large.end)
    # A stroke that gaze joins while it is still fast was a gaze shift all along, led by the head.
    return strokes.start if now - strokes.start < YOUNG and strokes.speed > 0.6 * strokes.peak else now


cdef inline void begin_event(Judge* judge, Signals* signals, int state, bint head_only, int64_t start) noexcept nogil:
    cdef int64_t index, earliest = signals.now - HINDSIGHT
    events.change(&judge.events, &signals.head, state, head_only, max(start, earliest))
    if state == HW_HEAD_GESTURE:
        start = max(judge.events.start, earliest)
        shape.begin(&judge.gesture, start, motion.at(&signals.head, start).path)
        for index in range(start + 1, signals.now + 1):
            shape.add(&judge.gesture, index, motion.at(&signals.head, index).path)


cdef inline void update(Judge* judge, Signals* signals, bint votes_gesture, float p_gesture) noexcept nogil:
    cdef int64_t now = signals.now
    cdef int state = HW_UNKNOWN
    cdef bint head_only = False
    if judge.head_only_allowed:
        if ago(signals, 0).moving and judge.state != HW_STILL:
            shape.add(&judge.rhythm, now, ago(signals, 0).path)
        else:
            shape.begin(&judge.rhythm, now, ago(signals, 0).path)
    if not ago(signals, 0).moving:
        state = HW_STILL
    elif signals.gaze.usable:
        state = HW_HEAD_GESTURE if votes_gesture else HW_HEAD_GAZE
    elif is_blinking(judge, signals):
        state = judge.state
    elif judge.head_only_allowed and shape.is_rhythmic(&judge.rhythm, now):
        state, head_only = HW_HEAD_GESTURE, True

    events.note(&judge.events, &signals.head, now, p_gesture)
    if state != judge.state:
        judge.earlier_strokes = 0
        begin_event(judge, signals, state, head_only, real_start(judge, signals, state, head_only))
    elif state == HW_HEAD_GAZE and begins_another_shift(judge, signals):
        begin_event(judge, signals, state, False, signals.strokes.start)
    elif state == HW_HEAD_GESTURE:
        shape.add(&judge.gesture, now, ago(signals, 0).path)
        if shape.has_changed_axis(&judge.gesture):
            judge.earlier_strokes += judge.gesture.legs
            begin_event(judge, signals, state, head_only, judge.gesture.crossing_start)
            judge.earlier_strokes -= judge.gesture.legs
    judge.state, judge.head_only = state, head_only


cdef inline void finish(Judge* judge, Signals* signals) noexcept nogil:
    events.change(&judge.events, &signals.head, HW_STILL, False, signals.now)
    judge.state, judge.head_only = HW_STILL, False
