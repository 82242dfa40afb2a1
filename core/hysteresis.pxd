"""Turns the model's margin into a steady answer: strong evidence switches it at once, and weak evidence slowly."""

from core.model cimport Thresholds

cdef extern from *:
    const double SENSITIVITY_RANGE "8.0"  # how far the whole setting shifts the margin

cdef struct Hysteresis:
    bint gesture
    double evidence  # for the other answer, in margin-seconds


cdef inline void weigh(
    Hysteresis* hysteresis, const Thresholds* thresholds, double margin, double sensitivity, double seconds
) noexcept nogil:
    margin += (sensitivity - 0.5) * SENSITIVITY_RANGE
    cdef double against = thresholds.leave_margin - margin if hysteresis.gesture else margin - thresholds.enter_margin
    hysteresis.evidence = max(hysteresis.evidence + against * seconds, 0.0)
    if hysteresis.evidence > (thresholds.leave_evidence if hysteresis.gesture else thresholds.enter_evidence):
        hysteresis[0] = Hysteresis(not hysteresis.gesture, 0)
