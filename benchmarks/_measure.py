"""Timing and Markdown tables, for all the benchmarks."""

import subprocess
import sys
import time
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple, TypeVar

Name = TypeVar("Name", bound=Hashable)

# A small parent starts each command, since Linux counts a child's memory from before its exec.
LAUNCHER = """
import os, subprocess, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e9)
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def best(jobs: Mapping[Name, Callable[[], object]], rounds: int) -> dict[Name, float]:
    """Each job's shortest time, in seconds. They take turns, so that a busy moment does not count against one."""
    times = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            began = time.perf_counter()
            job()
            times[name] = min(times[name], time.perf_counter() - began)
    return times


def python(*arguments: object) -> Cost:
    """The time and peak memory of a whole process."""
    line = [sys.executable, *map(str, arguments)]
    done = subprocess.run([sys.executable, "-Sc", LAUNCHER, *line], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(line)} failed:\n{done.stderr}")
    return Cost(*map(float, done.stdout.split()))


def best_processes(lines: Mapping[Name, list[object]], rounds: int) -> dict[Name, Cost]:
    """As `best`, for the arguments of Python processes."""
    runs = [{name: python(*line) for name, line in lines.items()} for _ in range(rounds)]
    return {name: min(costs[name] for costs in runs) for name in lines}


def duration(seconds: float) -> str:
    unit, size = ("s", 1) if seconds >= 0.9995 else ("ms", 1e-3) if seconds >= 0.9995e-3 else ("µs", 1e-6)
    return f"{seconds / size:.3g} {unit}"


def verdict(target: str, met: bool, applies: bool = True) -> tuple[str, str]:
    """The cells under Target and Met."""
    return (target, "yes" if met else "NO") if applies else ("", "")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
