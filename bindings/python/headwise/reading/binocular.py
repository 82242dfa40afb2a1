"""Two eyes as one gaze."""

import numpy as np

from headwise.reading.rotations import unit
from headwise.recording import Floats

FADE = 120  # samples, about a second: slow enough not to pass for an eye movement


def combine(left: Floats, right: Floats) -> Floats:
    """The mean direction of two eyes (unit vectors, NaN where lost), with no step when one drops out or returns.

    The eyes converge and are calibrated apart, so a bare switch from two to one would look like a small saccade.
    """
    seen_left, seen_right = ~np.isnan(left[:, 0]), ~np.isnan(right[:, 0])
    gaze = left + right
    gaze /= 2
    both, alone = np.flatnonzero(seen_left & seen_right), np.flatnonzero(seen_left != seen_right)
    if not len(alone):
        return unit(gaze, out=gaze)

    # A lone eye is moved by half the difference that the two last had.
    half = np.zeros((len(alone), 3))
    if len(both):
        last = both[np.maximum(np.searchsorted(both, alone) - 1, 0)]
        half = (left[last] - right[last]) / 2
    gaze[alone] = np.where(seen_left[alone, None], left[alone] - half, right[alone] + half)

    # That difference is stale when the other eye returns, so the step that remains is taken out and faded back in.
    returns = both[both > 0]
    returns = returns[seen_left[returns - 1] != seen_right[returns - 1]]
    kept = np.where(
        seen_left[returns - 1, None], left[returns] - left[returns - 1], right[returns] - right[returns - 1]
    )
    steps = gaze[returns] - gaze[returns - 1] - kept
    fading = np.exp(-np.arange(8 * FADE) / FADE)[:, None]
    for row, step in zip(returns.tolist(), steps, strict=True):
        after = gaze[row : row + len(fading)]
        after -= step * fading[: len(after)]
    return unit(gaze, out=gaze)


class Combiner:
    """`combine`, a sample at a time."""

    def __init__(self) -> None:
        self.half = self.correction = np.zeros(3)
        self.kept: tuple[int, Floats, Floats] | None = None  # a lone eye's side, its direction and the gaze from it

    def __call__(self, left: Floats, right: Floats) -> Floats:
        self.correction = self.correction * np.exp(-1 / FADE)
        kept, self.kept = self.kept, None
        gaze = (left + right) / 2
        if not np.isnan(gaze[0]):
            self.half = (left - right) / 2
            if kept:
                self.correction = self.correction + gaze - kept[2] - ((left, right)[kept[0]] - kept[1])
        elif not np.isnan(left[0]) or not np.isnan(right[0]):
            side = int(np.isnan(left[0]))
            gaze = right + self.half if side else left - self.half
            self.kept = side, (left, right)[side], gaze
        return np.asarray(unit((gaze - self.correction)[None])[0])
