"""A recording's signals on one time axis, for drawing."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from headwise.analysis.kinematics import STEP_COLUMNS, step_rows
from headwise.reading import rotations
from headwise.recording import Floats, Recording


@dataclass(frozen=True)
class Signals:
    """`time` is in order. Every series is NaN at each gap, and azimuths are unwrapped."""

    time: Floats
    series: dict[str, Floats]

    @property
    def end(self) -> float:
        return float(self.time[-1]) if len(self.time) else 0.0


def signals(recording: Recording, samples: pl.DataFrame | None = None, rows: Floats | None = None) -> Signals:
    """`samples` are a classification's, whose eye is corrected for lag. `rows` are the `step_rows`, if at hand."""
    steps = dict(zip(STEP_COLUMNS, (step_rows(recording) if rows is None else rows).T, strict=True))
    time, azimuth = steps["time"], np.unwrap(steps["azimuth"], period=360)
    series = {"head_azimuth": azimuth, "head_elevation": steps["elevation"], "speed": steps["speed"]}
    series["angle"] = steps["angle"]
    by_row = _eye_angles(recording) if samples is None else _from_samples(samples)
    if by_row and len(time):
        order = np.argsort(recording.time, kind="stable")
        nearest = order[np.searchsorted(recording.time[order], time + recording.start - 0.004).clip(max=len(order) - 1)]
        series |= {name: values[nearest] for name, values in by_row.items() if np.isfinite(values).any()}
    if "gaze_azimuth" in series:
        series["gaze_azimuth"] = azimuth + (series["gaze_azimuth"] - azimuth + 180) % 360 - 180

    # Where a clock was reset, a stretch is drawn only from where the ones before it ended.
    shown = np.flatnonzero(time >= np.maximum.accumulate(time))
    breaks = np.flatnonzero(np.diff(steps["segment"][shown])) + 1
    drawn, gaps = np.insert(shown, breaks, shown[breaks - 1]), breaks + np.arange(len(breaks))
    for name, values in series.items():
        series[name] = values[drawn]
        series[name][gaps] = np.nan
    return Signals(time[drawn], series)


def _from_samples(samples: pl.DataFrame) -> dict[str, Floats]:
    names = ("gaze_azimuth", "gaze_elevation", "eye_azimuth", "eye_elevation", "p_gesture")
    return {name: np.asarray(samples[name], dtype=float) for name in names if name in samples.columns}


def _eye_angles(recording: Recording) -> dict[str, Floats]:
    """As recorded: neither filtered nor corrected for lag."""
    if recording.gaze is None:
        return {}
    with np.errstate(all="ignore"):
        eye = np.where(recording.gaze.any(axis=1, keepdims=True), recording.gaze, np.nan)
        head = recording.head / np.linalg.norm(recording.head, axis=1, keepdims=True)
        gaze = rotations.rotate(head, eye)
    angles = {}
    for name, directions in (("gaze", gaze), ("eye", eye)):
        angles[f"{name}_azimuth"], angles[f"{name}_elevation"] = np.degrees(rotations.to_angles(directions)).T
    return angles
