"""Features are computed in groups. A feature's code, which model files store, is `group * SLOTS + slot`.

A slot is a field's place in its group's `Values`. Codes are for ever: add groups and fields, and move none.
"""

cdef enum:
    SLOTS = 32
    GROUPS = 64

cdef enum:
    STROKE = 0
    SACCADES = 1
    TRACKER = 2
    SWING = 3
    BODY = 4
    FIRST_SPAN = 8
    SPANS = 6
    FIRST_DECAY = 16
    DECAYS = 4
    FIRST_HOLD = 24
    HOLDS = 3
    COUPLING = 31  # this and all after it are the paper's

cdef enum:
    HEAD, GAZE, EYE, SWAY, WALK, TRACES

cdef enum:
    SUMS, PEAKS, AXES, MEDIANS, SPECTRUM_X, SPECTRUM_Y, PARTS


cdef inline int of_trace(int trace, int part) noexcept nogil:
    return COUPLING + 1 + trace * PARTS + part
