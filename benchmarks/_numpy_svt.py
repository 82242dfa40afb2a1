"""The detectors' yardstick: the least that a speed threshold needs, vectorised.

It knows nothing of gaps, jumps or lost poses, and gives no directions or angles.
"""

import numpy as np
from scipy.signal import savgol_coeffs

STEP = 0.008
THRESHOLD = 18
SMOOTHING = savgol_coeffs(11, 2)


def resample(time: np.ndarray, head: np.ndarray) -> np.ndarray:
    """Unit quaternions at every step, a row for each component. A repeated pose is no new sample."""
    parts = head.T
    repeated = np.zeros(len(time), bool)
    np.logical_and.reduce([part[1:] == part[:-1] for part in parts], out=repeated[1:])
    kept = np.flatnonzero(~repeated)
    steps, known = time[0] + STEP * np.arange((time[-1] - time[0]) // STEP), time[kept]
    poses = np.array([np.interp(steps, known, part[kept]) for part in parts])
    return poses / np.sqrt(np.square(poses).sum(axis=0))


def apart(poses: np.ndarray, first: np.ndarray | slice, second: np.ndarray | slice) -> np.ndarray:
    cosine = np.abs((poses[:, first] * poses[:, second]).sum(axis=0))
    return np.arccos(np.minimum(cosine, 1)) * (360 / np.pi)


def movements(time: np.ndarray, head: np.ndarray) -> dict[str, np.ndarray]:
    """The speed is cut into hills at its dips. A movement is a run of hills joined above the threshold."""
    poses = resample(time, head)
    speed = np.convolve(apart(poses, slice(-1), slice(1, None)), SMOOTHING / STEP, "same")
    middle = speed[1:-1]
    slow_dips = 1 + np.flatnonzero((middle <= speed[:-2]) & (middle < speed[2:]) & (middle <= THRESHOLD))
    cuts = np.concatenate([[0], slow_dips, [len(speed)]])
    peaks = np.maximum.reduceat(speed, cuts[:-1])
    fast = peaks > THRESHOLD
    onsets, offsets = cuts[:-1][fast], cuts[1:][fast]
    return {
        "onset": STEP * onsets,
        "duration": STEP * (offsets - onsets),
        "amplitude": apart(poses, onsets, offsets),
        "peak_velocity": peaks[fast],
    }
