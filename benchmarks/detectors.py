"""Times the five detectors against NumPy and pymovements on a simulated hour at 120 Hz, and times the report."""

import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import polars as pl
from headwise import Recording
from headwise.detection import METHODS, Detector, detect
from headwise.report import write_report
from headwise.simulation import Device, disks, natural
from headwise.simulation.shapes import rotate, to_angles
from playwright.sync_api import sync_playwright
from pymovements.events import ivt
from pymovements.transforms import pos2vel
from scipy.signal import savgol_filter

ROWS = 3600 * 120


def numpy_svt(time: np.ndarray, head: np.ndarray) -> tuple[np.ndarray, ...]:
    """The least that SVT needs, vectorised. It knows no gaps or jumps, and gives no directions or angles."""

    def degrees_between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.degrees(2 * np.arccos(np.abs(np.einsum("ij,ij->i", a, b)).clip(max=1)))

    new = np.r_[True, (head[1:] != head[:-1]).any(axis=1)]
    steps = np.arange(time[0], time[-1], 0.008)
    poses = np.column_stack([np.interp(steps, time[new], part) for part in head[new].T])
    poses /= np.linalg.norm(poses, axis=1, keepdims=True)
    speed = savgol_filter(125 * degrees_between(poses[1:], poses[:-1]), 11, 2)
    rises, falls = np.flatnonzero(np.diff(speed > 18, prepend=False, append=False)).reshape(-1, 2)[:-1].T
    valleys = np.r_[0, np.flatnonzero(np.diff(np.sign(np.diff(speed))) > 0) + 1, len(speed) - 1]
    first, last = valleys[np.searchsorted(valleys, rises, "right") - 1], valleys[np.searchsorted(valleys, falls)]
    return steps[first], steps[last], degrees_between(poses[first], poses[last]), np.maximum.reduceat(speed, first)


def pymovements_ivt(milliseconds: np.ndarray, positions: pl.DataFrame) -> object:
    """Its bare functions, which take half as long as the same through its Gaze class."""
    velocities = positions.select(pos2vel(sampling_rate=120, method="smooth", n_components=2))["velocity"]
    return ivt(velocities.list.to_array(2).to_numpy(), timesteps=milliseconds, velocity_threshold=10)


def best_times(jobs: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """In milliseconds. The jobs take turns, so that a busy moment slows them all."""
    best = dict.fromkeys(jobs, np.inf)
    for _ in range(rounds):
        for name, job in jobs.items():
            start = perf_counter()
            job()
            best[name] = min(best[name], 1000 * (perf_counter() - start))
    return best


def compare(title: str, recording: Recording) -> None:
    angles = to_angles(rotate(recording.head, np.array([0.0, 0, 1])))  # pymovements gets these for free
    jobs: dict[str, Callable[[], object]] = {method: partial(detect, recording, method) for method in METHODS}
    jobs["numpy"] = partial(numpy_svt, recording.time, recording.head)
    jobs["pymovements"] = partial(
        pymovements_ivt, 1000 * recording.time, pl.DataFrame({"position": pl.Series(angles).arr.to_list()})
    )
    times = best_times(jobs, 9)
    for method in METHODS:
        gains = [times[peer] / times[method] for peer in ("numpy", "pymovements")]
        peers = " | ".join(
            f"{times[it]:.1f} ms, {gain:.1f}x" for it, gain in zip(("numpy", "pymovements"), gains, strict=True)
        )
        print(f"| {title} | {method} | {times[method]:.2f} ms | {peers} | {'met' if min(gains) >= 2 else 'MISSED'} |")


def push_all(method: str, rows: list[tuple[float, list[float]]]) -> None:
    push = Detector(method).push
    for time, pose in rows:
        push(time, pose)


def delays(method: str, rows: list[tuple[float, list[float]]]) -> str:
    """The median time from an onset to its report, and from an offset to its report."""
    detector, late = Detector(method), ([], [])
    for time, pose in rows:
        detector.push(time, pose)
        for report in detector.movements():
            late[report.ended].append(time - (report.offset if report.ended else report.onset))
    return " | ".join(f"{1000 * np.median(seconds):.0f} ms" for seconds in late)


def time_report(recording: Recording) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path, events = Path(folder, "report.html"), {method: detect(recording, method) for method in METHODS}
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def open_page() -> None:
            page.goto(path.as_uri())
            page.wait_for_selector("body[data-ready]")

        jobs: dict[str, Callable[[], object]] = {
            "Write": partial(write_report, path, recording, events),
            "Open in Chromium": open_page,
            "Show the whole hour": partial(page.evaluate, "timeline.show(0, timeline.end)"),
            "Zoom to 10 s": partial(page.evaluate, "timeline.show(1000, 1010)"),
        }
        times = best_times(jobs, 2)
        print(f"\n| Report of an hour, five methods ({path.stat().st_size / 1e6:.0f} MB) | Time | Target: 5 s |")
        print("|---|---|---|")
        for name, milliseconds in times.items():
            print(f"| {name} | {milliseconds / 1000:.2f} s | {'met' if milliseconds < 5000 else 'MISSED'} |")


def main() -> None:
    free = natural.simulate(7, 3600)[:ROWS]
    print("| One hour, 120 Hz | Method | headwise | NumPy | pymovements | Target: 2x both |\n|---|---|---|---|---|---|")
    compare("Free viewing, 25% repeats", free)
    compare("Trials, no repeats", disks.simulate(7, 600, Device(head_rate=120, head_noise=0.02))[:ROWS])

    rows = list(zip(free.time.tolist(), free.head.tolist(), strict=True))
    print("\n| Live, from Python | Each pose | Onset reported after | Offset reported after |\n|---|---|---|---|")
    for method, milliseconds in best_times({it: partial(push_all, it, rows) for it in METHODS}, 3).items():
        print(f"| {method} | {1000 * milliseconds / len(rows):.2f} µs | {delays(method, rows)} |")
    time_report(free)


if __name__ == "__main__":
    main()
