"""Catches a tracker that goes on reporting a stale gaze, fixed in the head or fixed in the world.

The first would pass for pursuit and the second for a perfect gesture. A real eye is never that steady.
"""

from core.eye_clock cimport HELD, LOST, Sight
from core.geometry cimport Vector, norm, rotate, subtract
from core.head_clock cimport Step
from core.maths cimport DEGREES

cdef enum:
    STEADY_STEPS = 14

cdef struct Freezing:
    double turned_while_held
    Vector in_world
    double turned_while_steady
    int steady_steps


cdef inline bint is_frozen(Freezing* freezing, Step* step, Sight sight, Vector eye) noexcept nogil:
    if sight == LOST:
        return False
    cdef double turn = norm(step.turn)
    freezing.turned_while_held = freezing.turned_while_held + turn if sight == HELD else 0

    cdef Vector in_world = rotate(step.rotation, eye)
    # Resampling alone moves a fixed gaze a little, the more so the faster the head turns.
    if DEGREES * norm(subtract(in_world, freezing.in_world)) < 0.006 + 0.02 * turn:
        freezing.steady_steps = min(freezing.steady_steps + 1, STEADY_STEPS)
        freezing.turned_while_steady += turn
    elif freezing.steady_steps == STEADY_STEPS and freezing.turned_while_steady > 5:
        freezing.turned_while_steady = 1  # one odd step, as after a dropped frame, does not end a long freeze
    else:
        freezing.in_world = in_world
        freezing.steady_steps = 0
        freezing.turned_while_steady = 0
    return (
        freezing.turned_while_held > 0.5
        or (freezing.steady_steps == STEADY_STEPS and freezing.turned_while_steady > 0.15)
    )
