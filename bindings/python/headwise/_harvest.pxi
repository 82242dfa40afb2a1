# Listens to a classifier, and keeps the rows of inputs that its model would see, for training.

from core.signals cimport Signals, ago

cdef struct StepFacts:
    double time
    int32_t index, moving, usable

cdef struct Harvest:
    Buffer facts, rows
    size_t row_size
    int every
    bint moving_only

cdef StepFacts any_facts
STEP_FACTS = layout(any_facts, sizeof(StepFacts))


cdef void reap(void* context, Signals* signals, const float* row) noexcept nogil:
    cdef Harvest* harvest = <Harvest*>context
    cdef StepFacts facts = StepFacts(
        ago(signals, 0).step.time, <int32_t>signals.now, ago(signals, 0).moving, signals.gaze.usable
    )
    if signals.now % harvest.every == 0 and (not harvest.moving_only or (facts.moving and facts.usable)):
        append(&harvest.facts, &facts, sizeof(facts))
        append(&harvest.rows, row, harvest.row_size)
