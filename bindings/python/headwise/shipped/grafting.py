"""Adds gestures to real viewing, so that the model meets them with real eyes before, during and after."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import signal
from scipy.spatial.transform import Rotation

from headwise.recording import Floats, Recording
from headwise.shipped.sources import Viewing
from headwise.simulation import gestures
from headwise.simulation.gestures import Gesture
from headwise.simulation.shapes import RATE, log_uniform, minimum_jerk, resample, smooth, to_quaternion

SACCADE_SPEED = 50  # deg/s


def any_gesture(real: Sequence[Gesture], rng: np.random.Generator) -> Gesture:
    """A nod or a shake: made up, or a few strokes of a real one at a new size and pace."""
    kind = rng.uniform()
    if kind < 0.7:
        return gestures.nod(rng) if kind < 0.42 else gestures.shake(rng)
    path, label = real[int(rng.integers(len(real)))]
    axis = int(label == "nod")
    turns = np.sort(
        np.concatenate([[0, len(path) - 1], *(signal.find_peaks(way * path[:, axis])[0] for way in (1, -1))])
    )
    legs = min(int(rng.choice([2, 2, 2, 3, 4, 4, 6])) + 1 - axis, len(turns) - 1)
    first = int(rng.integers(len(turns) - legs))
    path = path[turns[first] : turns[first + legs] + 1] - path[turns[first]]
    if label == "shake" or legs == 2 or rng.uniform() < 0.8:
        path = path * (rng.choice([-1, 1]) if label == "shake" else -np.sign(path[1, 1]))
    path = resample(path, np.arange(0, len(path) - 1, log_uniform(rng, 0.7, 1.25)))
    size = np.clip(np.ptp(path[:, axis]) * log_uniform(rng, 0.4, 1.3), 4 + 4 * len(path) / RATE / legs, 50)
    path = np.pad(path * size / np.ptp(path[:, axis]), ((8, 8), (0, 0)), "edge")
    return Gesture(smooth(path, 0.01), label)


def places(
    head: Floats, gaze: Floats, real: Sequence[Gesture], rng: np.random.Generator
) -> Iterator[tuple[int, Gesture]]:
    """Gestures, each with a row at which it fits: soon after a saccade, with the gaze held and the head slower."""
    head_speed, gaze_speed = (np.linalg.norm(np.gradient(part[:, :2], axis=0), axis=1) * RATE for part in (head, gaze))
    landings = np.flatnonzero(np.diff((gaze_speed > SACCADE_SPEED).astype(int)) < 0)
    free, gesture = 0, None
    for landing in landings[landings < len(head) - RATE]:
        if landing < free:
            continue
        if gesture is None or rng.uniform() < 0.2:
            gesture = gestures.stroke(rng) if rng.uniform() < 0.15 else any_gesture(real, rng)
            tolerance = rng.choice([2, 3, 3, 5])
        is_stroke = gesture.label == "head_gesture"
        row = landing + int(RATE * (log_uniform(rng, 0.3, 1) if is_stroke else log_uniform(rng, 0.05, 0.7)))
        held = slice(landing if is_stroke else row, row + min(len(gesture.path), RATE) * (5 if is_stroke else 4) // 5)
        speed = np.linalg.norm(np.diff(gesture.path[:, :2], axis=0), axis=1).mean() * RATE
        if (
            row + len(gesture.path) < len(head)
            and np.ptp(gaze[held], axis=0).max() < (2 if is_stroke else tolerance)
            and head_speed[row : row + len(gesture.path)].mean() < speed * (0.25 if is_stroke else 0.4)
        ):
            yield row, gesture
            free, gesture = row + len(gesture.path) + int(RATE * rng.uniform(1, 3)), None


def graft(viewing: Viewing, real: Sequence[Gesture], rng: np.random.Generator) -> Recording:
    """The recording as its own tracker saw it, with gestures and the eye's answer to them added.

    It is mirrored and paced anew, so that the trees cannot learn its few near misses by heart.
    """
    recording = viewing.recording
    head_turn, eye_turn = np.zeros((2, len(viewing.head), 3))
    label = np.full(len(viewing.head), "", object)
    gain = rng.lognormal(0, 0.06)
    right, up = rng.choice([-1, 1]), rng.choice([-1, 1, 1])
    for row, gesture in places(viewing.head, viewing.gaze, real, rng):
        path = np.pad(gesture.path, ((0, 0), (0, 3 - gesture.path.shape[1]))) * [1, up, 1]  # mirrored back below
        end = row + len(path)
        head_turn[row:end] += path
        eye_turn[row:end] += path * gain * rng.lognormal(0, 0.05)
        eye_turn[row:end, :2] -= gestures.unsteadiness(rng, path)
        label[row:end] = gesture.label
        # Where the gesture leaves the head, gaze follows it with the next saccade, and both then creep back.
        jumps = np.linalg.norm(np.diff(viewing.gaze[end:], axis=0), axis=1) * RATE > SACCADE_SPEED
        hold = int(np.append(jumps, True).argmax())
        eye_turn[end:] += np.outer(_fading(len(eye_turn[end:]), hold, 0.04), eye_turn[end - 1])
        head_turn[end:] += np.outer(_fading(len(head_turn[end:]), hold, 10), path[-1])

    rows = (recording.time - recording.time[0]) * RATE
    rotation = Rotation.from_quat(recording.head)
    head = rotation * Rotation.from_quat(to_quaternion(resample(head_turn, rows)))
    answer = Rotation.from_quat(to_quaternion(resample(eye_turn, rows - viewing.eye_lag * RATE)))
    neck = np.array([0, 0.075, 0.08]) * rng.choice([0, rng.uniform(0.5, 1.8), rng.uniform(0.5, 1.8)])
    position = recording.position + head.apply(neck) - rotation.apply(neck)
    return Recording(
        recording.time * log_uniform(rng, 0.75, 1.2),
        head.as_quat() * [up, right, right * up, 1],
        answer.inv().apply(recording.gaze) * [right, up, 1],
        position=None if rng.uniform() < 0.3 else position * [right, up, 1],
        columns={"label": label[rows.astype(int).clip(max=len(label) - 1)]},
    )


def _fading(samples: int, hold: int, seconds: float) -> Floats:
    """1 for `hold` samples, and then smoothly down to 0."""
    return np.concatenate([np.ones(hold), 1 - minimum_jerk(seconds), np.zeros(samples)])[:samples]
