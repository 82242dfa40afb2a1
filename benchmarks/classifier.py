"""Times the classifier through C and Python, beside XGBoost's one-row prediction and the NumPy reference."""

import ctypes
import itertools
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from runpy import run_path
from time import perf_counter

import headwise
import numpy as np
import xgboost
from headwise import training
from headwise._classifier import STATE_SIZE
from headwise.simulation import Device, Person, golf, natural

ROOT = Path(__file__).parents[1]
LENGTHS = {"10 s": 10, "1 h": 3600, "10 h": 36000}


def build(folder):
    subprocess.run(["make", "-sC", ROOT / "bindings/c", f"OUT={folder}", f"PYTHON={sys.executable}"], check=True)
    linking = f"-I{ROOT}/bindings/c", f"-L{folder}", "-lheadwise", f"-Wl,-rpath,{folder}"
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", ROOT / "benchmarks/timing.c", *linking, "-o", folder / "t.so"], check=True
    )
    run = ctypes.CDLL(str(folder / "t.so")).run
    run.restype = ctypes.c_double
    run.argtypes = [ctypes.c_void_p, ctypes.c_long, ctypes.c_char_p, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p]
    return run


def busy_rows(device):
    """An hour of a simulated person who moves most of the time, as rows for timing.c."""
    rng = np.random.default_rng(2024)
    person = Person(rng)
    natural.act(person, 3600, natural.ACTIVITIES)
    recording = device.record(person.perform(), rng)[: int(3600 * device.rate)]
    position = np.cumsum(rng.normal(0, 1e-4, (len(recording), 3)), axis=0)
    return np.column_stack([recording.time, recording.head, recording.gaze, position])


def lengthened(hour, seconds):
    hours = [hour + np.eye(11)[0] * 3600 * number for number in range(-(-seconds // 3600))]
    return np.concatenate(hours)[: 120 * seconds]


def microseconds(jobs, rounds):
    """The best time a sample for each of {name: (job, samples)}. They take turns, so that a busy moment slows all."""
    best = dict.fromkeys(jobs, np.inf)
    for _, (name, (job, samples)) in itertools.product(range(rounds), jobs.items()):
        start = perf_counter()
        job()
        best[name] = min(best[name], 1e6 * (perf_counter() - start) / samples)
    return best


def xgboost_alone():
    """20 trees on one thread, which is its fastest for one row, with features that cost it nothing."""
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(2000, 81)).astype(np.float32)
    labels = rows[:, :9].sum(axis=1) + rng.normal(size=len(rows)) > 0
    booster = xgboost.train({"objective": "binary:logistic", "nthread": 1}, xgboost.DMatrix(rows, labels), 20)
    return (lambda: [booster.inplace_predict(row) for row in rows[:, None]]), len(rows)


def reference_alone(rows):
    features = run_path(str(ROOT / "tests/reference/paper_features.py"))["sample_by_sample"]
    rows = rows[np.isfinite(rows).all(axis=1)][:100]
    return (lambda: list(features(rows[:, 1:5], rows[:, 5:8], rows[:, 8:]))), len(rows)


def push_each(rows):
    push = headwise.Classifier().push
    for time, head, gaze, position in rows:
        push(time, head, gaze, position)


def main(run):
    def in_c(rows, model=None, each=None, states=None):
        return run(rows.ctypes.data, len(rows), model, len(model or b""), each, states)

    hour, peer = busy_rows(Device()), xgboost_alone()
    paper = training.train(training.load([golf.simulate(seed) for seed in range(2)]), "paper").model.to_bytes()
    print("| Input, 120 Hz | Model | Through | µs a sample | XGBoost alone | Times faster | Target | Met |")
    print("|---|---|---|---|---|---|---|---|")
    notes = []
    for length, seconds in LENGTHS.items():
        rows = lengthened(hour, seconds)
        recording = headwise.Recording(rows[:, 0], rows[:, 1:5], rows[:, 5:8], position=rows[:, 8:])
        lists = [(row[0], row[1:5], row[5:8], row[8:]) for row in rows[: len(hour)].tolist()]
        jobs = {
            ("Shipped", "C", 50): (partial(in_c, rows), len(rows)),
            ("Shipped", "Python, `classify`", 50): (partial(headwise.classify, recording), len(rows)),
            ("Shipped", "Python, `push`", 50): (partial(push_each, lists), len(lists)),
            ("Shipped, from bytes", "C", None): (partial(in_c, rows, headwise.Model.load().to_bytes()), len(rows)),
            ("Paper's recipe", "C", 15): (partial(in_c, rows, paper), len(rows)),
        }
        times = microseconds(jobs | {"xgboost": peer, "reference": reference_alone(hour)}, 2 if seconds > 3600 else 5)
        for model, through, target in jobs:
            ours = times[model, through, target]
            gain = times["xgboost"] / ours
            verdict = f"{target} | {'yes' if gain >= target else 'NO'}" if target else " | "
            print(f"| {length} | {model} | {through} | {ours:.2f} | {times['xgboost']:.0f} | {gain:.0f} | {verdict} |")
        if length == "1 h":
            c, python = times["Shipped", "C", 50], times["Shipped", "Python, `push`", 50]
            notes.append(("One push from Python, less one in C", f"{python - c:.2f} µs", "at most 2", python - c <= 2))
            gain = times["reference"] / c
            notes.append(("Against the NumPy reference's features", f"{gain:,.0f} times", "1000", gain >= 1000))

    rows = busy_rows(Device(rate=125, head_rate=125, eye_rate=125, clock_jitter=0))
    each, states = np.empty((3, len(rows))), np.empty(len(rows), np.int32)
    for seconds in each:
        in_c(rows, None, seconds.ctypes.data, states.ctypes.data)
    each = 1e6 * np.median(each, axis=0)  # of three runs, which leaves out the system's own interruptions
    runs_model = np.isin(states, [1, 2]) & (np.arange(len(rows)) % headwise.Model.load().stride == 0)
    usual, slowest = np.median(each[runs_model]), np.percentile(each, 99.9)
    result = f"{slowest:.1f} µs against {usual:.1f}: {slowest / usual:.1f} times"
    notes.append(
        ("99.9th percentile step against the median that runs the model", result, "at most 5", slowest <= 5 * usual)
    )
    notes.append(("State", f"{STATE_SIZE / 1024:.0f} KiB", "at most 256", STATE_SIZE <= 256 * 1024))
    print("\n| Shipped model, one hour | Result | Target | Met |\n|---|---|---|---|")
    for measure, result, target, met in notes:
        print(f"| {measure} | {result} | {target} | {'yes' if met else 'NO'} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(build(Path(scratch)))
