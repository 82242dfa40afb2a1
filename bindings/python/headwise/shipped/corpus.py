"""Labelled recordings for the shipped model: real viewing, real nods and simulated behaviour, spliced together.

Every class goes through the same simulated devices, so that the model cannot learn where a sample came from.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from headwise.recording import Floats, Recording
from headwise.shipped.sources import Sources, Viewing
from headwise.simulation import Device, Person, natural
from headwise.simulation.person import Habits
from headwise.simulation.shapes import RATE, log_uniform, minimum_jerk, resample

MADE_UP = 10_000  # recordings of under a minute


def recordings(sources: Sources) -> Iterator[Recording]:
    """The real viewing as it was recorded, then the made-up recordings."""
    for viewing in sources.viewings:
        yield viewing.recording
    for number in range(MADE_UP):
        rng = np.random.default_rng([0, number])
        recording = compose(sources, rng)
        yield interrupted(recording, rng) if number % 4 == 0 else recording


def interrupted(recording: Recording, rng: np.random.Generator) -> Recording:
    """With a gap every few seconds, after which the core has no history: as in a study with a file for each trial."""
    gaps = np.cumsum(rng.uniform(size=len(recording)) < np.diff(recording.time, prepend=recording.time[0]) / 2.5)
    return Recording(recording.time + gaps, recording.head, recording.gaze, columns=recording.columns)


def compose(sources: Sources, rng: np.random.Generator) -> Recording:
    viewing = sources.viewings[rng.integers(len(sources.viewings))]
    # Scaled down and slowed, people who walk pass for people who sit.
    size, stretch = (1.0, 1.0) if rng.uniform() < 0.4 else (log_uniform(rng, 0.25, 1.1), log_uniform(rng, 0.8, 1.7))
    activities = {activity: weight * rng.lognormal(0, 0.8) for activity, weight in natural.ACTIVITIES.items()}
    activities[partial(replay_nods, sources.nods_and_shakes)] = rng.lognormal(0, 0.8)
    replay = partial(replay_viewing, viewing, size, stretch)
    activities[replay] = rng.choice([0, 2, 15])
    if viewing.eye_is_faint and activities[replay]:  # a tracker that barely sees the eye move shows no gesture either
        activities = {replay: 1}

    # Glasses that look at something near can report an eye that turns over half as far again as the head.
    person = Person(rng, replace(Habits.random(rng), overshoot=rng.uniform(0.25, 0.8)))
    natural.act(person, rng.uniform(10, 60), activities)
    sway = None
    if rng.uniform() < 0.25:
        sway = sources.sways[rng.integers(len(sources.sways))]
        sway = sway[rng.integers(len(sway) // 2) :]
        sway = sway / sway.std() * log_uniform(rng, 0.05, 0.7)
    performance = person.perform(sway)
    # The core corrects only a late eye, so the model must learn to bear an early one.
    device = replace(Device.random(rng), eye_lag=rng.uniform(-0.03, 0.072))
    if rng.uniform() < 0.4:
        noise = np.resize(viewing.noise, performance.eye.shape) * rng.uniform(0.5, 1.3)
        performance = performance._replace(eye=performance.eye + noise)
        device = replace(device, eye_noise=device.eye_noise / 3, eye_wobble=device.eye_wobble / 2)
    # A stream can begin in the middle of anything.
    return device.record(performance, rng)[int(rng.uniform(0, 3) * device.rate) :]


def replay_viewing(viewing: Viewing, size: float, stretch: float, person: Person) -> None:
    rng = person.rng
    first, last = _calm_stretch(viewing.head, rng, rng.uniform(2, 10))
    mirror = rng.choice([-1, 1])
    rows = np.arange(0, last - first, 1 / stretch)
    head = resample(viewing.head[first : last + 1], rows) * size * [mirror, 1, mirror]
    gaze = resample(viewing.gaze[first : last + 1], rows) * size * [mirror, 1]
    start = np.array([person.head[0] + rng.normal(0, 5), head[0, 1]])
    person.look(start + gaze[0] - head[0, :2], start)
    person.wait(rng.uniform(0.1, 0.4))
    path = _from_rest(head, 0.3)
    path[:, 2] -= np.linspace(0, path[-1, 2], len(path))
    person.move_gaze(person.time, gaze - gaze[0])
    person.time = person.move_head(person.time, path, "head_gaze")[1]


def replay_nods(sources: Sequence[Floats], person: Person) -> None:
    rng, slip = person.rng, natural.prepare(person)
    source = sources[int(rng.integers(len(sources)))]
    start, end = _calm_stretch(source, rng, rng.uniform(0.8, 3))
    path = _from_rest(source[start:end], 0.08) * rng.choice([-1, 1], 3)
    reach = np.abs(path[:, :2]).max()
    if reach > 2:
        person.gesture(path * min(rng.uniform(0.4, 1.2), 25 / reach), slip)
        person.wait(log_uniform(rng, 0.1, 1.5))


def _calm_stretch(head: Floats, rng: np.random.Generator, seconds: float) -> tuple[int, int]:
    """Rows about this far apart, at both of which the head is slow."""
    reach, length = int(min(seconds / 3, 1) * RATE), int(seconds * RATE)
    start = int(rng.integers(len(head) - length - reach - 2))
    first, last = (
        row + int(np.linalg.norm(np.diff(head[row : row + reach, :2], axis=0), axis=1).argmin())
        for row in (start, start + length)
    )
    return first, last


def _from_rest(head: Floats, seconds: float) -> Floats:
    """The same movement as a path from zero, eased in and out."""
    steps, ease = np.diff(head, axis=0, prepend=head[:1]), minimum_jerk(seconds)[:, None]
    steps[: len(ease)] *= ease
    steps[-len(ease) :] *= ease[::-1]
    return np.cumsum(steps, axis=0)
