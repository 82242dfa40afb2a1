"""Times `read` against pandas, pymovements and bare polars, none of which checks anything."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pymovements
from _inputs import LENGTHS, ROUNDS, write_csv, write_vive
from _measure import best, duration, heading, row, verdict
from scipy.spatial.transform import Rotation

import headwise


def vive_by_hand(path: Path) -> object:
    """What a lab's own script does: no checks, no tracker clock, and a bare switch between one eye and two."""
    used = ("time(100ns)", "eye_valid", "gaze_direct", "helmet")
    table = pd.read_csv(path, sep=";", usecols=lambda name: name.startswith(used))
    head = Rotation.from_euler("YXZ", table[[f"helmet_rot_{it}" for it in "yxz"]].to_numpy(copy=True), degrees=True)
    eyes = [
        table[[f"gaze_direct_{side}.{it}" for it in "xyz"]].to_numpy() * (table[[f"eye_valid_{side}"]].to_numpy() & 2)
        for side in "LR"
    ]
    gaze = (eyes[0] + eyes[1]) * [-1, 1, 1]
    with np.errstate(invalid="ignore"):
        gaze /= np.linalg.norm(gaze, axis=1)[:, None]
    return table["time(100ns)"].diff().cumsum() / 1e7, head.as_quat(), gaze


OUR_CSV = {
    "pandas": lambda path: pd.read_csv(path).to_numpy(),
    "pymovements": partial(
        pymovements.gaze.from_csv, time_column="time", time_unit="s", position_columns=["gaze_x", "gaze_y"]
    ),
    "polars": lambda path: pl.read_csv(path).to_numpy(),
}


def main(folder: Path) -> None:
    for title, write, peers in [
        ("Our CSV", write_csv, OUR_CSV),
        ("Vive log", write_vive, {"pandas and SciPy": vive_by_hand}),
    ]:
        heading(title, "Size", "`read`", *peers, "Least gain", "Target", "Met")
        for length, seconds in LENGTHS.items():
            path = write(folder / "log.csv", seconds)
            jobs = {name: partial(read, path) for name, read in ({"ours": headwise.read} | peers).items()}
            ours, *theirs = best(jobs, ROUNDS[length]).values()
            gain, size = min(theirs) / ours, f"{path.stat().st_size / 1e6:,.1f} MB"
            row(length, size, *map(duration, [ours, *theirs]), f"{gain:.2f}", *verdict("2", gain >= 2))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
