"""The public recordings that the shipped model learns from. docs/model-card.md credits them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import ndimage, signal
from scipy.spatial.transform import Rotation

from headwise.classification import classify
from headwise.errors import HeadwiseError
from headwise.reading import loading
from headwise.recording import Floats, Recording
from headwise.simulation.gestures import Gesture
from headwise.simulation.shapes import RATE, resample, smooth, to_angles

FOLDERS = ("eyenavgs", "eyenavgs_nthu", "nod_shake_gyro")
GYRO_RATES = {"lsm6dsv16x": 30, "lsm6dsox": 26}
SHORTEST_VIEWING = 15  # seconds


class Viewing(NamedTuple):
    """Someone walking and looking about: as recorded, and as true movement at `RATE` for the simulator."""

    person: str
    recording: Recording
    eye_lag: float
    head: Floats  # azimuth, elevation and roll
    gaze: Floats  # in the world
    position: Floats
    noise: Floats  # what the tracker added to the gaze

    @property
    def eye_is_faint(self) -> bool:
        return bool(np.std(self.gaze[:, 1] - self.head[:, 1]) < 3.5)


class Sources(NamedTuple):
    viewings: list[Viewing]
    gestures: list[Gesture]  # bouts of real nods and shakes
    sways: list[Floats]  # head angles at `RATE`, of people who sit or walk


def load(folder: Path) -> Sources:
    rutgers, nthu, gyro = (folder / name for name in FOLDERS)
    if not (rutgers.is_dir() and nthu.is_dir() and gyro.is_dir()):
        raise HeadwiseError(f"{folder} must hold the folders {', '.join(FOLDERS)}")
    tilts = dict(pl.read_csv(rutgers / "scene_setting.csv").select("Scene_Name", "Quaternion").rows())
    viewings = [_viewing(path, tilts[path.parent.name]) for path in sorted(rutgers.glob("*/*.csv*"))]
    viewings += [_viewing(path) for path in sorted(nthu.glob("*.csv*"))]
    turns = {path: head_angles(path) for path in sorted(gyro.glob("*/*.csv*"))}
    return Sources(
        [viewing for viewing in viewings if viewing],
        [bout for path in turns for name in ("nod", "shake") if name in path.name for bout in bouts(turns[path], name)],
        [angles for path, angles in turns.items() if path.name.startswith(("stationary", "walk"))],
    )


def _viewing(path: Path, tilt: str = "0,0,0,1") -> Viewing | None:
    """The longest stretch without a gap, set upright."""
    recording = loading.load(path).recording
    samples = classify(recording, method="bimodal", check=False).samples
    # An eye that is frozen in the world would teach the model that a perfect gesture is Head-Gaze.
    if recording.gaze is None or recording.position is None or (samples["state"] == "unknown").to_numpy().mean() > 0.2:
        return None
    kept = np.flatnonzero(recording.columns.get("label", np.zeros(len(recording))) != "frozen_eye")
    kept = max(np.split(kept, np.flatnonzero(np.abs(np.diff(recording.time[kept])) > 0.2) + 1), key=len)
    time = recording.time[kept]
    if np.diff(time).sum() < SHORTEST_VIEWING:
        return None
    upright = Rotation.from_quat(np.array(tilt.split(","), float) * [-1, -1, 1, 1])
    head, position = upright * Rotation.from_quat(recording.head[kept]), upright.apply(recording.position[kept])

    lag = float(np.median(samples["eye_lag"].to_numpy()))
    eye = resample(recording.gaze[kept], np.interp(time + lag, time, np.arange(len(time))))
    gaze = np.unwrap(to_angles(head.apply(eye)), period=360, axis=0)
    clean = ndimage.median_filter(gaze, (5 if np.median(np.diff(time)) < 0.02 else 3, 1), mode="nearest")
    rows = np.interp(np.arange(time[0], time[-1], 1 / RATE), time, np.arange(len(time)))
    angles = np.unwrap(head.as_euler("YXZ", degrees=True) * [1, -1, 1], period=360, axis=0)
    gaze_laps = np.round((angles[0, 0] - clean[0, 0]) / 360) * np.array([360, 0])
    return Viewing(
        path.name.partition("_")[0],
        Recording(time, head.as_quat(), recording.gaze[kept], position=position, name=path.name),
        lag,
        smooth(resample(angles, rows), 0.02),
        resample(clean + gaze_laps, rows),
        smooth(resample(position, rows), 0.02),
        resample((gaze - clean).clip(-1.5, 1.5), rows),
    )


def head_angles(path: Path) -> Floats:
    rate = GYRO_RATES[path.parent.name]
    speeds = pl.read_csv(path, infer_schema_length=None).select("gyro_y[dps]", "gyro_z[dps]", "gyro_x[dps]").to_numpy()
    angles = np.cumsum(signal.resample_poly(speeds, RATE, rate), axis=0) / RATE
    # The filter removes the gyroscope's drift, and slow turns that no eye could have countered.
    return np.asarray(signal.sosfiltfilt(signal.butter(2, 0.25, "highpass", fs=RATE, output="sos"), angles, axis=0))


def bouts(angles: Floats, label: str) -> Iterator[Gesture]:
    """Runs of four strokes or more that are brisk, alike in size, and mainly about the gesture's own axis."""
    axis = int(label == "nod")
    turns = np.sort(np.concatenate([signal.find_peaks(way * angles[:, axis])[0] for way in (1, -1)]))
    legs, seconds = np.abs(np.diff(angles[turns], axis=0)), np.diff(turns) / RATE
    sizes = legs[:, axis]
    good = (sizes > 3) & (seconds < 0.8) & (legs[:, 1 - axis] < 0.6 * sizes)
    good[1:] &= np.abs(np.log(sizes[1:] / sizes[:-1])) < np.log(2)
    for first, end in np.flatnonzero(np.diff(good, prepend=False, append=False)).reshape(-1, 2):
        for start in range(first, end - 3, 8):
            yield Gesture(angles[turns[start] : turns[min(start + 8, end)] + 1], label)
