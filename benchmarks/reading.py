"""Times reading simulated logs against pandas and pymovements, and checks how `classify` scales to ten hours."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import headwise
import numpy as np
import pandas as pd
import polars as pl
import pymovements
from headwise.reading import agreement
from headwise.reading.layout import built_in
from scipy.spatial.transform import Rotation

sys.path[0] = str(Path(__file__).resolve().parents[1] / "tests")  # in place of this folder, whose names would hide it
from reading.logs import own_columns, person, sranipal_columns  # noqa: E402

RATE = 120


def best(*jobs, rounds=5):
    """The shortest time of each job, in ms. They take turns, so that a busy moment does not count against one."""
    times = np.empty((rounds, len(jobs)))
    for index in np.ndindex(times.shape):
        start = time.perf_counter()
        jobs[index[1]]()
        times[index] = time.perf_counter() - start
    return times.min(axis=0) * 1000


def write(path, hour, hours, vive=False):
    with path.open("wb") as file:
        for number in range(hours):
            part = hour[:]
            part.time = hour.time + 3600 * number
            frame = pl.DataFrame(sranipal_columns(part) if vive else own_columns(part))
            if vive:  # real logs have 42 columns, most of no use here
                frame = frame.with_columns(pl.col("helmet_pos_x").alias(f"other_{it}") for it in range(25))
            frame.write_csv(file, include_header=not number, separator=";" if vive else ",", float_precision=6)
    return path


def vive_by_hand(path):
    """What a lab's own script does: no checks, no tracker clock, and a bare switch between one eye and two."""
    used = ("time(100ns)", "eye_valid", "gaze_direct", "helmet")
    table = pd.read_csv(path, sep=";", usecols=lambda name: name.startswith(used))
    head = Rotation.from_euler("YXZ", table[[f"helmet_rot_{it}" for it in "yxz"]].to_numpy(copy=True), degrees=True)
    eyes = [
        table[[f"gaze_direct_{side}.{it}" for it in "xyz"]].to_numpy() * (table[[f"eye_valid_{side}"]].to_numpy() & 2)
        for side in "LR"
    ]
    gaze = (eyes[0] + eyes[1]) * [-1, 1, 1]
    return table["time(100ns)"].diff().cumsum() / 1e7, head.as_quat(), gaze / np.linalg.norm(gaze, axis=1)[:, None]


def command(*arguments):
    """Seconds and peak gigabytes of a run. A small parent starts it, since Linux counts memory from before exec."""
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    run = [sys.executable, "-c", launcher, sys.executable, "-m", "headwise", *map(str, arguments)]
    seconds, peak = map(float, subprocess.check_output(run).split())
    return seconds, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def row(measure, result, target="", met=None):
    print(f"| {measure} | {result} | {target} | {'' if met is None else 'yes' if met else 'NO'} |", flush=True)


def against(measure, ours, peers):
    mine, *theirs = best(ours, *peers.values())
    others = ", ".join(f"{name} {it:.3g} ms" for name, it in zip(peers, theirs, strict=True))
    row(measure, f"{mine:.3g} ms; {others}: {min(theirs) / mine:.1f} times", "2 times", min(theirs) >= 2 * mine)


def main(folder):
    print(f"{os.cpu_count()} cores\n\n| Measure | Result | Target | Met |\n|---|---|---|---|")
    hour = person(3600, RATE)
    for length, part in (("one hour", hour), ("one minute", hour[: 60 * RATE])):
        own, vive = write(folder / "own.csv", part, 1), write(folder / "vive.csv", part, 1, vive=True)
        peers = {
            "pandas": lambda own=own: pd.read_csv(own).to_numpy(),
            "pymovements": lambda own=own: pymovements.gaze.from_csv(
                own, time_column="time", time_unit="s", position_columns=["gaze_x", "gaze_y"]
            ),
        }
        against(f"Read and check our CSV, {length}", lambda own=own: headwise.read(own), peers)
        by_hand = {"pandas with SciPy": lambda vive=vive: vive_by_hand(vive)}
        against(f"Read and check a Vive log, {length}", lambda vive=vive: headwise.read(vive), by_hand)
    row("Check of sign and frame, one hour", f"{best(lambda: agreement.judge(hour, built_in()['headwise']))[0]:.1f} ms")

    for name, vive in (("our CSV", False), ("a Vive log", True)):
        outputs = ["-o", folder / "events.tsv", "--samples", folder / "samples.csv"]
        one, ten = (command("classify", write(folder / "long.csv", hour, it, vive), *outputs) for it in (1, 10))
        ratio = ten[0] / one[0]
        result = f"{one[0]:.1f} s and {ten[0]:.1f} s: {ratio:.1f} times"
        row(f"`classify -o --samples`, {name}, one hour and ten", result, "at most 12", ratio <= 12)
        row("Its peak memory for ten hours", f"{ten[1]:.2f} GB", "under 2 GB", ten[1] < 2)

    (many := folder / "many").mkdir()
    for number in range(100):
        write(many / f"{number}.csv", hour[: 300 * RATE], 1)
    alone, parallel = (command("classify", many, "-o", folder / "out", "-j", jobs)[0] for jobs in (1, -1))
    row("`classify`, 100 files of five minutes", f"{parallel:.1f} s; {alone:.1f} s with `-j 1`")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
