"""Callahan-Flintoft's task: a disk leaves the centre, at once (instant) or at 20 deg/s (pursuit), and is inspected."""

from itertools import product

import numpy as np

from headwise.recording import Floats, Recording
from headwise.simulation.device import Device
from headwise.simulation.person import Person
from headwise.simulation.shapes import phases, to_angles, unit

CONDITIONS = ("instant", "pursuit")
PLACES = tuple(product((10, 20, 30, 40, 50), range(0, 360, 45)))  # eccentricity and direction
DISK_SPEED = 20.0
FIXATION = 0.5
MARKERS = ("fixation", "disk", "gabor", "response")


def simulate(seed: int = 0, trials: int = 40, device: Device | None = None) -> Recording:
    """One person does a block of `trials` in each condition.

    A `trial` lasts from when the disk leaves to the response, so BMAT's baseline is the fixation before it.
    """
    rng = np.random.default_rng(seed)
    person = Person(rng)
    person.wait(0.5)
    moments = []
    conditions = rng.permutation(CONDITIONS).repeat(trials)
    for number, condition in enumerate(conditions):
        if number % trials % len(PLACES) == 0:
            order = rng.permutation(PLACES).tolist()
        moments.append(_trial(person, *order.pop(), smoothly=condition == "pursuit"))
    recording = (device or Device()).record(person.perform(), rng)

    columns = {name: np.full(len(recording), "", object) for name in ("trial", "condition", "marker")}
    for number, rows in enumerate(np.searchsorted(recording.time, moments)):
        fixation, disk, _, response = rows
        columns["trial"][disk : response + 1] = str(number + 1)
        columns["condition"][fixation:] = str(conditions[number])
        columns["marker"][rows] = MARKERS
    recording.columns = columns | recording.columns
    return recording


def _trial(person: Person, eccentricity: float, direction: float, *, smoothly: bool) -> list[float]:
    """Returns the time of each of MARKERS."""
    rng, fixation = person.rng, person.time
    person.wait(FIXATION)
    leaves = person.time
    path = _along(phases(eccentricity / DISK_SPEED) * eccentricity, direction)
    if smoothly:
        person.wait(rng.uniform(0.12, 0.2))
        person.pursue(path, head_share=rng.uniform(0.6, 1))
    else:
        person.wait(rng.lognormal(np.log(0.22), 0.2))
        person.look(path[-1])
    gabor = leaves + (eccentricity / DISK_SPEED if smoothly else 0.02)
    person.wait(rng.uniform(0.5, 1))
    response = person.time

    person.wait(rng.uniform(0.15, 0.3))
    person.settle()
    person.look([0, 0], person.head * rng.uniform(0, 0.1))
    # The eyes start the next trial, so the head is often still coming to rest as its fixation begins.
    person.time = max(person.time + 0.1, person.head_rests_at + rng.uniform(-0.12, 0.2))
    return [fixation, leaves, gabor, response]


def _along(eccentricities: Floats, direction: float) -> Floats:
    """Azimuths and elevations on a straight line out from the centre of the view."""
    radians = np.radians(eccentricities)
    return to_angles(np.column_stack([np.outer(np.sin(radians), unit(direction)), np.cos(radians)]))
