"""The public recordings that the shipped model learns from. docs/model-card.md credits them."""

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
from headwise.simulation.shapes import RATE, resample, smooth, to_angles

GYRO_RATES = {"lsm6dsv16x": 30, "lsm6dsox": 26}


class Viewing(NamedTuple):
    """Someone walking and looking about: as recorded, and as true movement at `RATE` for the simulator."""

    recording: Recording
    head: Floats  # azimuth, elevation and roll
    gaze: Floats  # in the world
    noise: Floats  # what the tracker added to the gaze

    @property
    def eye_is_faint(self) -> bool:
        return bool(np.std(self.gaze[:, 1] - self.head[:, 1]) < 3.5)


class Sources(NamedTuple):
    viewings: list[Viewing]
    nods_and_shakes: list[Floats]  # head angles at `RATE`
    sways: list[Floats]  # the same, of people who sit or walk


def load(folder: Path) -> Sources:
    scenes, gyro = folder / "eyenavgs", folder / "nod_shake_gyro"
    if not (scenes.is_dir() and gyro.is_dir()):
        raise HeadwiseError(f"{folder} must hold the folders eyenavgs and nod_shake_gyro")
    tilts = dict(pl.read_csv(scenes / "scene_setting.csv").select("Scene_Name", "Quaternion").rows())
    viewings = [_viewing(path, tilts[path.parent.name]) for path in sorted(scenes.glob("*/*.csv*"))]
    turns = {path: head_angles(path) for path in sorted(gyro.glob("*/*.csv*"))}
    return Sources(
        [viewing for viewing in viewings if viewing],
        [angles for path, angles in turns.items() if path.name.startswith(("nod", "shake"))],
        [angles for path, angles in turns.items() if path.name.startswith(("stationary", "walk"))],
    )


def _viewing(path: Path, tilt: str) -> Viewing | None:
    recording = loading.load(path).recording
    samples = classify(recording, method="bimodal", check=False).samples
    # An eye that is frozen in the world would teach the model that a perfect gesture is Head-Gaze.
    if recording.gaze is None or (samples["state"] == "unknown").to_numpy().mean() > 0.2:
        return None
    upright = Rotation.from_quat(np.array(tilt.split(","), float) * [-1, -1, 1, 1])
    head = upright * Rotation.from_quat(recording.head)
    tilt_corrected = Recording(recording.time, head.as_quat(), recording.gaze, name=path.name)

    longest = max(np.split(np.arange(len(head)), np.flatnonzero(np.abs(np.diff(recording.time)) > 0.2) + 1), key=len)
    time, head = recording.time[longest], head[longest]
    lag = np.median(samples["eye_lag"].to_numpy())
    eye = resample(recording.gaze[longest], np.interp(time + lag, time, np.arange(len(time))))
    gaze = np.unwrap(to_angles(head.apply(eye)), period=360, axis=0)
    clean = ndimage.median_filter(gaze, (5, 1), mode="nearest")
    rows = np.interp(np.arange(time[0], time[-1], 1 / RATE), time, np.arange(len(time)))
    angles = np.unwrap(head.as_euler("YXZ", degrees=True) * [1, -1, 1], period=360, axis=0)
    gaze_laps = np.round((angles[0, 0] - clean[0, 0]) / 360) * np.array([360, 0])
    return Viewing(
        tilt_corrected,
        smooth(resample(angles, rows), 0.02),
        resample(clean + gaze_laps, rows),
        resample((gaze - clean).clip(-1.5, 1.5), rows),
    )


def head_angles(path: Path) -> Floats:
    rate = GYRO_RATES[path.parent.name]
    speeds = pl.read_csv(path, infer_schema_length=None).select("gyro_y[dps]", "gyro_z[dps]", "gyro_x[dps]").to_numpy()
    angles = np.cumsum(signal.resample_poly(speeds, RATE, rate), axis=0) / RATE
    # The filter removes the gyroscope's drift, and slow turns that no eye could have countered.
    return np.asarray(signal.sosfiltfilt(signal.butter(2, 0.25, "highpass", fs=RATE, output="sos"), angles, axis=0))
