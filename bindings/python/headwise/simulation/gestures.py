"""Nods, shakes and strokes of many shapes, as paths of azimuth and elevation from zero."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from headwise.recording import Floats
from headwise.simulation.natural import somewhere
from headwise.simulation.person import Person
from headwise.simulation.shapes import RATE, log_uniform, minimum_jerk, phases, smooth, unit, wander


class Gesture(NamedTuple):
    path: Floats
    label: str  # "nod", "shake" or, for any other, "head_gesture"

    @property
    def seconds(self) -> float:
        return len(self.path) / RATE


def nod(rng: np.random.Generator) -> Gesture:
    """Down and up, once or more. Some wind up first, some rest at the bottom, and some do not come all the way back."""
    size, leg = size_and_leg_time(rng, 30)
    cycles = int(rng.choice([1, 1, 1, 1, 2, 2, 3, 5]))
    if rng.uniform() < 0.2:
        return _along(rng, -size * _wave(rng, cycles + rng.choice([0, 0.5]), leg), "nod")
    fading, top = rng.uniform(0.55, 1.1), rng.choice([0, rng.uniform(-0.25, 0.5)])
    turns = [place * fading ** min(cycle, 2) for cycle in range(cycles) for place in (-1, top)]
    times = list(np.tile([leg, leg * rng.lognormal(0.1, 0.3)], cycles))
    if top > 0.1:
        turns, times = [*turns, 0], [*times, leg * rng.uniform(0.7, 1.5)]
    if (kind := rng.uniform()) < 0.12:
        lift = rng.uniform(0.05, 0.3) if cycles == 1 else rng.uniform(0.1, 1)
        turns, times = [lift, *turns], [leg * rng.uniform(0.5, 1), *times]
    elif kind < 0.25:
        turns, times = [turns[0], *turns], [times[0], rng.uniform(0.03, 0.3), *times[1:]]
    return _along(rng, size * _through(rng, turns, times), "nod")


def shake(rng: np.random.Generator) -> Gesture:
    """Three strokes from side to side, or more."""
    size, leg = size_and_leg_time(rng, 50)
    legs = int(rng.choice([3, 3, 3, 4, 4, 5, 6, 9]))
    size *= rng.choice([-1, 1])
    if rng.uniform() < 0.35:
        return _along(rng, size * _wave(rng, (legs - 1) / 2, leg), "shake")
    first_side, fading = rng.choice([0.5, rng.uniform(0.3, 1)]), rng.uniform(0.7, 1.1)
    turns = [(first_side - number % 2) * fading ** min(number, 3) for number in range(legs - 1)]
    turns.append(0 if abs(turns[-1]) > 0.25 else 0.5 * turns[-2])
    times = [leg * rng.uniform(0.6, 1.1), *[leg] * (legs - 2), leg * rng.uniform(0.7, 1.4)]
    return _along(rng, size * _through(rng, turns, times), "shake")


def quick_turns(rng: np.random.Generator) -> Gesture:
    """Sharp turns aside, each with a softer return, two or three a second."""
    size, side, period = log_uniform(rng, 6, 25), rng.choice([-1, 1]), log_uniform(rng, 0.3, 0.9)
    turns, times = [], []
    for _ in range(rng.integers(3, 14)):
        side = -side if rng.uniform() < 0.15 else side
        out, home = rng.uniform(0.07, 0.2), rng.normal(0, 0.1)
        back = (period - out) * rng.uniform(0.5, 1)
        turns += [side * rng.lognormal(0, 0.15), home, home]
        times += [out, back, period - out - back]
    return _along(rng, size * _through(rng, turns, times), "shake")


def stroke(rng: np.random.Generator) -> Gesture:
    """A brisk swipe."""
    size = log_uniform(rng, 4, 32)
    reach = minimum_jerk(log_uniform(rng, 0.2, 0.55) * (1 + size / 60), rng.uniform(0.65, 1.15))
    return Gesture(
        np.outer(reach, size * unit(rng.choice([0, 0, 180, 180, 90, -90, rng.uniform(0, 360)]))), "head_gesture"
    )


def perform(person: Person, gesture: Gesture) -> None:
    rng = person.rng
    slip = rng.choice([0, rng.normal(0, 0.06), rng.uniform(-person.habits.overshoot, 0.25)])
    person.move_gaze(person.time, unsteadiness(rng, gesture.path))
    person.gesture(gesture.path, slip, gesture.label)


def look_and(person: Person, gesture: Gesture) -> None:
    """Looks at something and gestures at it, often before the head has finished turning there."""
    rng = person.rng
    target = somewhere(person, log_uniform(rng, 3, 35))
    near = np.linalg.norm(target - person.head) < 20
    person.look(target, person.head if near and rng.uniform() < 0.5 else None)
    person.wait(log_uniform(rng, 0.05, 1.2))
    person.time = max(person.time, person.head_rests_at - rng.uniform(0, 0.3))
    perform(person, gesture)
    person.wait(log_uniform(rng, 0.02, 1.5))


def size_and_leg_time(rng: np.random.Generator, largest: float) -> tuple[float, float]:
    """From peak to peak. Small ones are not slow, and large ones are not quick."""
    size = log_uniform(rng, 3.6, largest if rng.uniform() < 0.6 else 14)
    return size, log_uniform(rng, max(0.1, size / 190), min(0.7, size / 10))


def unsteadiness(rng: np.random.Generator, path: Floats) -> Floats:
    """What is left of a gesture in the gaze, since neither the reflex nor the tracker keeps exact time or direction."""
    turn, level = path[:, :2], rng.choice([0.2, 0.5, 1, 1.6])
    velocity = np.gradient(turn, axis=0) * RATE
    speed = smooth(np.linalg.norm(velocity, axis=1, keepdims=True), 0.04)
    left = velocity * rng.normal(0, 0.01) + turn @ rng.normal(0, 0.05, (2, 2))
    left += wander(rng, len(turn), 2, log_uniform(rng, 0.03, 0.15)) * speed.clip(max=150) * rng.uniform(0, 0.012)
    return np.asarray(level * (left - left[0]))


def _through(rng: np.random.Generator, turns: Sequence[float], times: Sequence[float]) -> Floats:
    """From zero through each turning point, with a speed that is anything from a flat arch to a sharp bell."""
    parts, sharpness, skew = [np.zeros(1)], rng.uniform(0.7, 2.6), rng.uniform(0.7, 1.3)
    for number, (turn, seconds) in enumerate(zip(turns, times, strict=True)):
        time = phases(seconds * rng.lognormal(0, 0.1))[1:-1]
        gentle = rng.uniform(1, 1.5)  # from and to rest
        time = time**gentle if number == 0 else 1 - (1 - time) ** gentle if number == len(turns) - 1 else time
        reach = np.cumsum(np.sin(np.pi * time**skew) ** sharpness)
        place = parts[-1][-1]
        parts.append(place + (turn + rng.normal(0, 0.1) * abs(turn - place) - place) * reach / reach[-1])
    return np.concatenate(parts)


def _wave(rng: np.random.Generator, cycles: float, leg: float) -> Floats:
    """A sine that swells and fades, 1 from peak to peak."""
    time = phases(2 * leg * cycles)
    swell = np.sin(np.pi * time ** rng.uniform(0.5, 1.1)).clip(0) ** rng.uniform(0.2, 1.2)
    wave = np.sin(2 * np.pi * cycles * time) * swell
    return np.asarray(wave / np.ptp(wave))


def _along(rng: np.random.Generator, reach: Floats, label: str) -> Gesture:
    """No neck turns about just one axis."""
    direction = (90 if label == "nod" else 0) + rng.normal(0, 9)
    aside = wander(rng, len(reach), 1, 0.2)[:, 0] * rng.uniform(0, 0.15) + reach / np.ptp(reach) * rng.normal(0, 0.15)
    return Gesture(np.outer(reach, unit(direction)) + np.outer(aside * reach, unit(direction + 90)), label)
