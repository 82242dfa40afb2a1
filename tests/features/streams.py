"""Even 125 Hz recordings whose traces can be worked out from their raw samples."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from headwise import Recording

STEP = 0.008


def directions(azimuth, elevation):
    azimuth, elevation = np.radians(azimuth), np.radians(elevation)
    return np.column_stack(
        [np.sin(azimuth) * np.cos(elevation), np.sin(elevation), np.cos(azimuth) * np.cos(elevation)]
    )


def rotations(azimuth, elevation, roll):
    return Rotation.from_euler("YXZ", np.column_stack([azimuth, -elevation, roll]), degrees=True).as_quat()


def wandering(seed, samples=900, spin=0.0):
    """A head that wanders across the back of the room, turning `spin` deg/s, with a noisy eye and some saccades."""
    rng = np.random.default_rng(seed)

    def drift(size, lanes):
        smooth = gaussian_filter1d(rng.normal(size=(lanes, samples)), 25)
        return size * smooth / smooth.std()

    time = np.arange(samples) * STEP
    turn = drift(10, 3) + rng.normal(0, 0.01, (3, samples))
    aims = np.repeat(rng.uniform(-8, 8, (2, samples // 90 + 1)), 90, axis=1)[:, :samples]
    eye = gaussian_filter1d(aims, 2) - 0.6 * turn[:2] + rng.normal(0, 0.2, (2, samples))
    position = (drift(0.05, 3) + rng.normal(0, 1e-4, (3, samples))).T + np.array([3, 1.6, -2])
    head = rotations(175 + turn[0] + spin * time, turn[1], turn[2])
    return Recording(time, head, directions(*eye), position=position)
