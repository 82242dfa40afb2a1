"""What people do besides gesturing, much of which moves the head while the gaze holds: walking, riding, fidgeting."""

from dataclasses import replace

import numpy as np

from headwise.recording import Floats
from headwise.simulation.natural import look_at, somewhere
from headwise.simulation.person import Person
from headwise.simulation.shapes import RATE, log_uniform, minimum_jerk, phases, unit, wander


def read(person: Person) -> None:
    """Small saccades along a line, and a long one back to the start of the next."""
    rng = person.rng
    step, words = log_uniform(rng, 1, 3.5), int(rng.integers(5, 14))
    share, way = rng.choice([0, rng.uniform(0, 0.4)]), rng.choice([1, 1, 1, -1])
    for word in range(int(rng.integers(10, 40))):
        shift = np.array([-step * (words - 1), -1]) if word % words == words // 2 else np.array([step, 0.0])
        shift *= [way * rng.lognormal(0, 0.15), 1]
        person.look(person.gaze + shift, person.head + share * shift)
        person.wait(0.22 * rng.lognormal(0, 0.25))


def compare(person: Person) -> None:
    """Looks from one thing to another and over each, with a head that hardly follows."""
    rng = person.rng
    centre, half = person.head + rng.normal(0, 4, 2), unit(rng.normal(0, 20)) * rng.uniform(4, 18)
    share, dwell, side = rng.choice([0, rng.uniform(0, 0.25)]), log_uniform(rng, 0.25, 0.9), 1
    for _ in range(rng.integers(4, 16)):
        side = -side if rng.uniform() < 0.5 else side
        target = centre + side * half + rng.normal(0, 2, 2)
        person.look(target, person.head + share * (target - person.gaze), rng.normal(0.05, 0.12))
        person.wait(dwell * rng.lognormal(0, 0.5))


def watch(person: Person) -> None:
    """Long looks at things that are near the middle of the view."""
    for _ in range(person.rng.integers(1, 4)):
        person.look(person.head + person.rng.normal(0, 6, 2), person.head)
        person.wait(log_uniform(person.rng, 0.8, 4))


def glance(person: Person) -> None:
    """At the hands or aside, and straight back. The head alone cannot tell this from a nod."""
    rng, gaze, head = person.rng, person.gaze, person.head
    shift = unit(rng.choice([-90, -90, 90, 0, 180]) + rng.normal(0, 15)) * log_uniform(rng, 8, 45)
    share, delay = rng.uniform(0.1, 0.9), rng.normal(0.02, 0.08)
    for _ in range(rng.choice([1, 1, 2])):
        person.look(gaze + shift, head + share * shift, delay)
        person.wait(log_uniform(rng, 0.15, 0.7))
        person.look(gaze, head, delay + rng.normal(0, 0.05))
        person.wait(log_uniform(rng, 0.2, 1))


def overshoot(person: Person) -> None:
    """A gaze shift in which the head goes a little too far, and swings back."""
    rng = person.rng
    target = somewhere(person, log_uniform(rng, 15, 70))
    turn = (target - person.head) * rng.uniform(0.7, 1.15)
    person.look(target, person.head + turn)
    rebound = person.head_path(-turn * rng.uniform(0.05, 0.25) + rng.normal(0, 1, 2), log_uniform(rng, 0.3, 0.9))
    person.move_head(person.head_rests_at - rng.uniform(0.05, 0.3), rebound, "head_gaze")
    person.wait(log_uniform(rng, 0.5, 1.5))


def lead_with_the_head(person: Person) -> None:
    """Large gaze shifts to places that are known beforehand, for which the head sets off well before the eyes."""
    rng = person.rng
    half = log_uniform(rng, 15, 70) * rng.choice([-1, 1]) * unit(rng.choice([0, 0, rng.normal(0, 15)]))
    centre, lead = np.clip(person.head, [-np.inf, -5], [np.inf, 5]), rng.uniform(0.12, 0.3)
    share, dwell = max(rng.uniform(0.55, 1), 1 - 30 / float(np.linalg.norm(half))), log_uniform(rng, 0.5, 2.5)
    slip = rng.choice([0, rng.uniform(-0.4, 0.15)])
    usual, person.habits = person.habits, replace(person.habits, pace=rng.uniform(0.9, 1.6))  # they are in a hurry
    person.look(centre - half, centre - half * share)
    person.settle()
    person.wait(log_uniform(rng, 0.3, 3))
    for shift in range(rng.choice([1, 2, 3, 4, 8])):
        side, early = half * (-1) ** shift, lead * rng.lognormal(0, 0.15)
        head_to = centre + side * share * rng.lognormal(0, 0.1)
        # Until the saccade, gaze holds no better than it does in a gesture.
        slipped = np.r_[phases(early) ** 3, 1 - phases(0.05)]
        person.move_gaze(person.time - early, np.outer(slipped, 0.25 * slip * (head_to - person.head)))
        person.look(centre + side, head_to, -early)
        person.wait(dwell * rng.lognormal(0, 0.15))
    person.habits = usual


def track(person: Person) -> None:
    """A long, smooth pursuit."""
    rng = person.rng
    seconds = rng.uniform(5, 12)
    path = wander(rng, int(seconds * RATE), 2, rng.uniform(1.5, 3)) * log_uniform(rng, 6, 30) * [1, 0.4]
    person.pursue(path - path[0], rng.uniform(0.2, 1))
    look_at(person, somewhere(person, rng.uniform(2, 15)))
    person.wait(0.3)


def shift_posture(person: Person, start: float) -> None:
    """The trunk moves, and takes the head with it: unevenly, about all axes, and often part of the way back."""
    rng = person.rng
    seconds, size = log_uniform(rng, 0.9, 3), log_uniform(rng, 1.5, 12)
    time = phases(seconds)[:, None]
    reach = minimum_jerk(seconds, rng.uniform(0.6, 1.3))[:, None]
    course = reach * rng.normal(0, 0.6, 6) + np.sin(np.pi * time) ** 2 * rng.normal(0, 0.5, 6)
    course += wander(rng, len(time), 6, rng.uniform(0.2, 0.5)) * np.sin(np.pi * time) * rng.uniform(0.1, 0.4)
    person.move_head(start, course[:, :3] * size * [1, 1, 0.6], None)
    person.move_body(start, course[:, 3:] * size * log_uniform(rng, 0.003, 0.015) * [1, 0.5, 1])
    # Later looks were aimed from the old pose, so the head slowly finds its way back to it.
    person.move_head(start + seconds + 1, -minimum_jerk(3 + size)[:, None] * course[-1, :3] * size * [1, 1, 0.6], None)


def jolt(person: Person, start: float) -> None:
    """A cough, a laugh, chewing or a bump in the road: a small, dying wobble."""
    rng = person.rng
    frequency, cycles = log_uniform(rng, 1.5, 6), rng.uniform(1, 6)
    time = phases(cycles / frequency)[:, None]
    wobble = np.sin(2 * np.pi * cycles * time + rng.normal(0, 0.7, 4)) * np.sin(np.pi * time**0.5).clip(0)
    person.move_head(start, wobble[:, :3] * log_uniform(rng, 0.2, 1.1) * [rng.uniform(0, 0.8), 1, 0.3], None)
    person.move_body(start, wobble[:, 3:] * np.array([0, log_uniform(rng, 0.001, 0.01), 0]))


def walk(person: Person, start: float, seconds: float) -> None:
    """The head pitches with each step, against its own rise and fall, and sways with each pair of steps."""
    rng = person.rng
    time = phases(seconds) * seconds
    ease = minimum_jerk(rng.uniform(0.6, 1.5))
    vigour = np.ones(len(time))
    vigour[-len(ease) :] = ease[::-1]
    if start > 0:
        vigour[: len(ease)] = ease

    def uneven(share: float, pace: float) -> Floats:
        return np.asarray(np.exp(share * wander(rng, len(time), 1, pace)[:, 0]))

    cadence = rng.uniform(1.3, 2.3) if rng.uniform() < 0.9 else rng.uniform(2.3, 3)
    irregularity = rng.choice([0, rng.uniform(0, 0.4), rng.uniform(0, 0.4)])
    step = 2 * np.pi * (np.cumsum(cadence * uneven(irregularity / 4, 0.6)) / RATE + rng.uniform(0, 2))

    def wave(harmonic: float, size: float, phase: float | None = None) -> Floats:
        phase = rng.uniform(0, 2 * np.pi) if phase is None else phase
        return np.asarray(size * uneven(irregularity, 0.4) * vigour * np.sin(harmonic * step + phase))

    pitch, yaw = log_uniform(rng, 0.5, 3.2), log_uniform(rng, 0.4, 3)
    elevation = wave(1, pitch, np.pi + rng.normal(0, 1.6)) + wave(2, pitch * irregularity) + wave(0.5, irregularity)
    angles = np.column_stack(
        [wave(0.5, yaw) + wave(1.5, yaw * irregularity / 2), elevation, wave(0.5, yaw * rng.uniform())]
    )
    angles += wander(rng, len(time), 3, 0.4) * vigour[:, None] * irregularity * 2
    person.move_head(start, angles - angles[0], None)
    # Gaze on something near rises and falls in the world, to make up for the head's travel.
    rise = wave(1, rng.uniform(0.008, 0.035), 0)
    person.move_gaze(start, np.outer(rise - rise[0], [0, -rng.choice([0, rng.uniform(0, 30)])]))
    ahead = np.cumsum(vigour * uneven(irregularity / 2, 0.3)) / RATE * (rng.uniform(0.4, 1.7) * (rng.uniform() < 0.9))
    travel = np.column_stack([wave(0.5, rng.uniform(0, 0.035)), rise, ahead])
    person.move_body(start, travel - travel[0])


def ride(person: Person, start: float, seconds: float) -> None:
    """A vehicle, a turning chair or smooth turning by joystick carries head and gaze round together."""
    rng = person.rng
    samples, speed = len(phases(seconds)), log_uniform(rng, 5, 35)
    turning = wander(rng, samples, 2, rng.uniform(2, 6)) * [speed * 0.7, rng.uniform(0, 1)]
    if rng.uniform() < 0.4:
        turning[:, 0] = speed * rng.choice([-1, 1])
    ease = minimum_jerk(rng.uniform(0.1, 2))[:, None]
    turning[-len(ease) :] *= ease[::-1]
    if start > 0:
        turning[: len(ease)] *= ease
    path = np.cumsum(turning, axis=0) / RATE
    person.move_head(start, np.column_stack([path, np.zeros(samples)]), None)
    person.move_gaze(start, path * person.habits.reflex_gain)
    if rng.uniform() < 0.5:
        course = np.radians(path[:, 0])
        velocity = np.column_stack([np.sin(course), np.zeros(samples), np.cos(course)]) * log_uniform(rng, 0.5, 12)
        person.move_body(start, np.cumsum(velocity, axis=0) / RATE)
