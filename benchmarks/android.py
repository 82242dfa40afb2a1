"""Counts the ARM instructions that the Android library runs for each frame, under QEMU. No headset is involved."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from _inputs import SEED, build_driver, write_rows
from _measure import heading, row

from headwise.detection import METHODS
from headwise.simulation import Device, Person, natural

FRAME_RATE = 90
SECONDS = 30
ASSUMED_SPEED = 1e9  # instructions a second: a guess, meant to be on the slow side of a headset's cores
LIBC = "/usr/aarch64-linux-gnu"  # the library needs no libc, so glibc's loader can stand in for Android's


def instructions(driver: Path, rows: Path, job: int) -> np.ndarray:
    """For each row. QEMU logs a line for every instruction, with the name of its function."""
    trace = ["qemu-aarch64", "-L", LIBC, "-singlestep", "-d", "exec,nochain", "-D", "/dev/stdout"]
    with subprocess.Popen([*trace, driver, rows, str(job)], stdout=subprocess.PIPE) as qemu:
        marks = subprocess.check_output(["grep", "-anF", "between_rows"], stdin=qemu.stdout)
    if qemu.returncode:
        sys.exit("the library failed under QEMU")
    return np.diff([int(line.partition(b":")[0]) for line in marks.splitlines()])


def main(folder: Path) -> None:
    if not (shutil.which("qemu-aarch64") and Path(LIBC).is_dir()):
        sys.exit("this needs Debian's qemu-user and libc6-arm64-cross")
    zig = [sys.executable, "-m", "ziglang", "cc", "-target", "aarch64-linux-gnu.2.17"]
    driver = build_driver(folder, "android-arm64", zig)
    rng = np.random.default_rng(SEED)
    natural.act(person := Person(rng), SECONDS, natural.ACTIVITIES)
    made = Device(rate=FRAME_RATE, head_rate=FRAME_RATE).record(person.perform(), rng)[: SECONDS * FRAME_RATE]
    made.position = np.cumsum(rng.normal(0, 2e-4, (len(made), 3)), axis=0)
    rows = write_rows(folder / "rows.bin", made)

    heading("Android arm64", "Mean instructions", "Most instructions", "Mean share (estimate)", "Most (estimate)")
    for job, name in enumerate(["Classifier", *METHODS], -1):
        counts = instructions(driver, rows, job)
        assert len(counts) == len(made)
        figures = counts.mean(), counts.max()
        row(name, *(f"{it:,.0f}" for it in figures), *(f"{it / ASSUMED_SPEED * FRAME_RATE:.3%}" for it in figures))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
