"""Times the five detectors on whole recordings against NumPy and pymovements, and a pose at a time."""

import platform
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import _numpy_svt
import _pymovements_ivt
import numpy as np
from _inputs import LENGTHS, RATE, ROUNDS, SEED, build_driver, recording, write_rows
from _measure import best, duration, heading, row, verdict

from headwise import Recording
from headwise.detection import METHODS, Detector, detect
from headwise.simulation import Device, disks

Poses = list[tuple[float, list[float]]]


def compare(title: str, length: str, made: Recording) -> None:
    peers = {
        "numpy": partial(_numpy_svt.movements, made.time, made.head),
        "pymovements": partial(_pymovements_ivt.holds, made.time, _pymovements_ivt.positions(made.head)),
    }
    times = best({method: partial(detect, made, method) for method in METHODS} | peers, ROUNDS[length])
    gain = min(times[it] for it in peers) / max(times[it] for it in METHODS)
    row(title, *map(duration, times.values()), f"{gain:.2f}", *verdict("2", gain >= 2, length == "1 h"))


def poses_of(made: Recording) -> Poses:
    return list(zip(made.time.tolist(), made.head.tolist(), strict=True))


def push_each(method: str, poses: Poses) -> None:
    push = Detector(method).push
    for time, pose in poses:
        push(time, pose)


def one_at_a_time(folder: Path) -> None:
    driver = build_driver(folder, "linux-arm64" if platform.machine() == "aarch64" else "linux-x64", ["cc"])
    heading("A pose at a time", "Through", *METHODS, "Target", "Met")
    for length, seconds in LENGTHS.items():
        made = recording(seconds)
        rows, poses = write_rows(folder / "rows.bin", made), poses_of(made)
        runs = [[float(subprocess.check_output([driver, rows, str(it)])) for it in range(len(METHODS))] for _ in "12"]
        in_c = np.min(runs, axis=0) / len(made)
        in_python = np.array([*best({it: partial(push_each, it, poses) for it in METHODS}, 2).values()]) / len(made)
        row(length, "C", *(f"{1e9 * it:.0f} ns" for it in in_c), "", "")
        target = verdict("C + 2 µs", max(in_python - in_c) <= 2e-6)
        row(length, "Python", *(f"{1e9 * it:.0f} ns" for it in in_python), *target)


def delays(method: str, poses: Poses) -> list[float]:
    """The median time from an onset to its report, and from an offset to its report."""
    detector, late = Detector(method), ([], [])
    for time, pose in poses:
        detector.push(time, pose)
        for report in detector.movements():
            late[report.ended].append(time - (report.offset if report.ended else report.onset))
    return [np.median(seconds) for seconds in late]


def main(folder: Path) -> None:
    heading("`detect`", *METHODS, "NumPy", "pymovements", "Least gain", "Target", "Met")
    for length, seconds in LENGTHS.items():
        compare(length, length, recording(seconds))
    trials = disks.simulate(SEED, 600, Device(head_rate=RATE, head_noise=0.02))[: 3600 * RATE]
    compare("1 h of trials, no pose repeated", "1 h", trials)
    one_at_a_time(folder)

    poses = poses_of(recording(3600))
    heading("Median delay, live", *METHODS)
    late = zip(*(delays(method, poses) for method in METHODS), strict=True)
    for end, seconds in zip(("Onset", "Offset"), late, strict=True):
        row(f"{end} to its report", *(f"{1000 * it:.0f} ms" for it in seconds))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
