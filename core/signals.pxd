"""Everything that is known at a step before any classifier runs."""

from libc.stdint cimport int64_t

from core cimport gaze, motion, saccades, strokes
from core.eye_clock cimport Sight
from core.gaze cimport Gaze
from core.geometry cimport Vector
from core.motion cimport Moment, Motion
from core.saccades cimport Saccades
from core.strokes cimport Strokes

cdef struct Signals:
    int64_t now  # the latest step with both head and eye; `head` may be ahead of it
    Motion head
    Strokes strokes
    Gaze gaze
    Saccades saccades


cdef inline Moment* ago(Signals* signals, int steps) noexcept nogil:
    return motion.at(&signals.head, signals.now - steps)


cdef inline void update(Signals* signals, int64_t now, Sight sight, Vector eye) noexcept nogil:
    signals.now = now
    strokes.update(&signals.strokes, &signals.head, now)
    gaze.update(&signals.gaze, &ago(signals, 0).step, sight, eye)
    saccades.update(&signals.saccades, &signals.gaze, now)
