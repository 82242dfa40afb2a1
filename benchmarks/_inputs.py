"""What the benchmarks run on: simulated recordings of three lengths, their files, and the native library."""

import subprocess
from functools import cache
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import numpy as np
import polars as pl
from _measure import python

from headwise import Recording, outputs
from headwise.simulation import natural

HERE = Path(__file__).resolve().parent
RATE = 120
LENGTHS = {"10 s": 10, "1 h": 3600, "10 h": 36000}
ROUNDS = {"10 s": 9, "1 h": 7, "10 h": 2}
SEED = 31415  # profile on others, so that nothing is tuned to this one


def from_tests(path: str) -> SimpleNamespace:
    return SimpleNamespace(**run_path(str(HERE.parent / "tests" / path)))


@cache
def hour() -> Recording:
    """A person who looks about, gestures and blinks, in a headset that repeats a quarter of its poses."""
    made = natural.simulate(SEED, 3600)[: 3600 * RATE]
    position = np.cumsum(np.random.default_rng(SEED).normal(0, 2e-4, (len(made), 3)), axis=0)
    position[:, 1] += 1.6
    return Recording(made.time, made.head, made.gaze, position=position)


def recording(seconds: int) -> Recording:
    """Part of that hour, or the hour again and again."""
    hours, rows = np.divmod(np.arange(seconds * RATE), 3600 * RATE)
    made = hour()[rows]
    made.time += 3600 * hours
    return made


def write_csv(path: Path, seconds: int) -> Path:
    outputs.write_recording(path, recording(seconds), decimals=6)
    return path


def write_vive(path: Path, seconds: int) -> Path:
    """Real Vive logs have 42 columns, most of no use here, and write a lost eye as zeros."""
    made, columns_of = recording(seconds), from_tests("reading/logs.py").sranipal_columns
    made.gaze = np.nan_to_num(made.gaze)
    with path.open("wb") as file:
        for start in range(0, len(made), 2**18):
            frame = pl.DataFrame(columns_of(made[start : start + 2**18]))
            frame = frame.with_columns(pl.col("helmet_pos_x").alias(f"other_{it}") for it in range(25))
            frame.write_csv(file, include_header=not start, separator=";", float_precision=6)
    return path


def write_golf_study(folder: Path) -> str:
    """Writes as many people as the HeadBoost paper had, and says how much that is."""
    python("-m", "headwise", "simulate", "golf", "-o", folder, "--participants", 18)
    return f"18 people, {pl.scan_csv(folder / '*.csv').select(pl.len()).collect().item():,} samples, from CSV"


def write_rows(path: Path, made: Recording) -> Path:
    """For timing.c."""
    np.column_stack([made.time, made.head, made.gaze, made.position]).tofile(path)
    return path


def build_driver(folder: Path, target: str, compiler: list[str]) -> Path:
    """timing.c, linked to a library fresh from `headwise build`."""
    from headwise.native.sources import plain_c, read_sources
    from headwise.native.targets import compile_library

    compile_library(target, plain_c(read_sources()), folder)
    linking = f"-I{folder}", f"-L{folder}", "-lheadwise", f"-Wl,-rpath,{folder}"
    subprocess.run([*compiler, "-O2", HERE / "timing.c", *linking, "-o", folder / "timing"], check=True)
    return folder / "timing"
