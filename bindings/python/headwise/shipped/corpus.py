"""Labelled recordings for the shipped model: real viewing, real nods and simulated behaviour, spliced together.

Every class goes through the same simulated devices, so that the model cannot learn where a sample came from.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from headwise.recording import Floats, Recording
from headwise.shipped import grafting
from headwise.shipped.sources import Sources, Viewing
from headwise.simulation import Device, Person, everyday, gestures, natural
from headwise.simulation.natural import Activity
from headwise.simulation.person import Habits
from headwise.simulation.shapes import RATE, log_uniform, minimum_jerk, resample

GRAFTS = 10  # of each viewing
MADE_UP = 9000  # recordings of under a minute


def size(sources: Sources) -> int:
    return (1 + GRAFTS) * len(sources.viewings) + MADE_UP


def recording(sources: Sources, number: int, seed: int) -> Recording:
    """First the real viewing as it was recorded, with no labels; then with gestures added; then made-up recordings."""
    rng = np.random.default_rng([seed, number])
    copy, which = divmod(number, len(sources.viewings))
    if copy == 0:
        return sources.viewings[which].recording
    if copy <= GRAFTS:
        return grafting.graft(sources.viewings[which], sources.gestures, rng)
    made_up = compose(sources, rng)
    return interrupted(made_up, rng) if number % 5 == 0 else made_up


def interrupted(whole: Recording, rng: np.random.Generator) -> Recording:
    """With a gap every few seconds, after which the core has no history: as in a study with a file for each trial."""
    gaps = np.cumsum(rng.uniform(size=len(whole)) < np.diff(whole.time, prepend=whole.time[0]) / 3)
    whole.time = whole.time + gaps
    return whole


def compose(sources: Sources, rng: np.random.Generator) -> Recording:
    viewing = sources.viewings[rng.integers(len(sources.viewings))]
    setting = rng.choice(["seated", "walking", "riding"], p=[0.62, 0.28, 0.1])
    # Glasses that look at something near can report an eye that turns over half as far again as the head.
    person = Person(rng, replace(Habits.random(rng), overshoot=rng.uniform(0.25, 0.8)))
    natural.act(person, rng.uniform(10, 60), _activities(sources, viewing, setting == "seated", rng))
    start = rng.choice([0, 0, rng.uniform(0, person.time / 2)])
    if setting == "walking":
        everyday.walk(person, start, person.time - start)
    elif setting == "riding":
        everyday.ride(person, start, person.time - start)
    for unmeant in (everyday.shift_posture, everyday.jolt):
        for start in rng.uniform(0, person.time, rng.poisson(rng.choice([0, 0, 2]))):
            if not person.is_gesturing(start - 0.5, start + 3):
                unmeant(person, start)

    sway = None
    if rng.uniform() < 0.25:
        sway = sources.sways[rng.integers(len(sources.sways))]
        sway = sway[rng.integers(len(sway) // 2) :]
        sway = sway / sway.std() * log_uniform(rng, 0.05, 0.7)
    performance = person.perform(sway)
    # The core corrects only a late eye, so the model must learn to bear an early one.
    device = replace(Device.random(rng), eye_lag=rng.uniform(-0.03, 0.072))
    if rng.uniform() < 0.2:  # a log that is written at a low frame rate, of a noisy tracker
        rate = rng.uniform(30, 48)
        device = replace(device, rate=rate, head_rate=rate, eye_rate=rate, eye_noise=log_uniform(rng, 0.05, 0.8))
    elif rng.uniform() < 0.4:
        noise = np.resize(viewing.noise, performance.eye.shape) * rng.uniform(0.5, 1.3)
        performance = performance._replace(eye=performance.eye + noise)
        device = replace(device, eye_noise=device.eye_noise / 3, eye_wobble=device.eye_wobble / 2)
    if rng.uniform() < 0.6:
        device = replace(device, neck=rng.choice([0, *rng.uniform(0.05, 0.2, 3)]))
    # A stream can begin in the middle of anything.
    return device.record(performance, rng)[int(rng.uniform(0, 3) * device.rate) :]


def _activities(sources: Sources, viewing: Viewing, seated: bool, rng: np.random.Generator) -> dict[Activity, float]:
    # Scaled down and slowed, people who walk pass for people who sit.
    scale, stretch = (1.0, 1.0) if rng.uniform() < 0.3 else (log_uniform(rng, 0.2, 1.2), log_uniform(rng, 0.7, 1.7))
    if viewing.eye_is_faint and rng.uniform() < 0.3:  # a tracker that barely sees the eye move shows no gesture either
        return {partial(replay_viewing, viewing, scale, stretch, None): 1}
    gesturing = partial(gesture_during, sources)
    weights: dict[Activity, float] = natural.ACTIVITIES | {
        natural.nod_or_shake: 0.3,
        natural.swipe: 4 if seated else 0.5,
        natural.sweep: 1 if seated else 0,
        partial(look_and_gesture, sources): 5,
        swipe_briskly: 3 if seated else 0.5,
        turn_quickly: 0.4,
        everyday.glance: 1.5,
        everyday.overshoot: 1,
        everyday.lead_with_the_head: 2 if seated else 0.2,
        everyday.compare: 0.7,
        everyday.watch: 1 if seated else 5,
        partial(gesturing, everyday.watch): 0.5 if seated else 5,
        partial(gesturing, everyday.compare): 0.15,
        partial(gesturing, everyday.read): 0.5,
        partial(gesturing, everyday.track): 0.5,
    }
    weights = {activity: weight * rng.lognormal(0, 0.8) for activity, weight in weights.items()}
    if not viewing.eye_is_faint:
        weights[partial(replay_viewing, viewing, scale, stretch, sources)] = rng.choice(
            [0, 3, 20] if seated else [0, 2]
        )
    return weights


def look_and_gesture(sources: Sources, person: Person) -> None:
    gestures.look_and(person, grafting.any_gesture(sources.gestures, person.rng))


def swipe_briskly(person: Person) -> None:
    """Often soon after a look, and often with a return."""
    rng, swipe = person.rng, gestures.stroke(person.rng)
    natural.prepare(person)
    gestures.perform(person, swipe)
    person.wait(log_uniform(rng, 0.2, 1))
    if rng.uniform() < 0.6:
        person.stroke(-swipe.path[-1], swipe.seconds * rng.uniform(1, 2))
        person.wait(log_uniform(rng, 0.1, 1))


def turn_quickly(person: Person) -> None:
    natural.prepare(person)
    gestures.perform(person, gestures.quick_turns(person.rng))
    person.wait(log_uniform(person.rng, 0.1, 1.5))


def gesture_during(sources: Sources, activity: Activity, person: Person) -> None:
    """Nods and shakes now and then, while the eyes go on with something else."""
    start = person.time
    activity(person)
    end, person.time = person.time, start + person.rng.uniform(0.3, 3)
    while (gesture := grafting.any_gesture(sources.gestures, person.rng)).seconds < end - person.time:
        gestures.perform(person, gesture)
        person.wait(person.rng.uniform(1, 4))
    person.time = end


def replay_viewing(viewing: Viewing, scale: float, stretch: float, sources: Sources | None, person: Person) -> None:
    """With `sources`, half the time it has gestures added."""
    rng = person.rng
    first, last = _calm_stretch(viewing.head, rng, rng.uniform(2, 10))
    mirror = rng.choice([-1, 1])
    rows = np.arange(0, last - first, 1 / stretch)
    head = resample(viewing.head[first : last + 1], rows) * scale * [mirror, 1, mirror]
    gaze = resample(viewing.gaze[first : last + 1], rows) * scale * [mirror, 1]
    facing = np.array([person.head[0] + rng.normal(0, 5), head[0, 1]])
    person.look(facing + gaze[0] - head[0, :2], facing)
    person.wait(rng.uniform(0.1, 0.4))
    start, path = person.time, _from_rest(head, 0.3)
    path[:, 2] -= np.linspace(0, path[-1, 2], len(path))
    person.move_gaze(start, gaze - gaze[0])
    person.move_body(start, _from_rest(resample(viewing.position[first : last + 1], rows), 0.3) * scale**2)
    end = person.move_head(start, path, "head_gaze")[1]
    if sources and rng.uniform() < 0.5:
        for row, gesture in grafting.places(head, gaze, sources.gestures, rng):
            person.time = start + row / RATE
            gestures.perform(person, gesture)
    person.time = end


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
