"""Times training at the HeadBoost paper's size and a paper model's speed, and measures what adapting gains.

All data is simulated. With --compare, cross-validation includes the SVM and the random forest. Needs Linux.
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import headwise
import numpy as np
import polars as pl
import xgboost
from headwise import training
from headwise.simulation import Device, Person, golf, natural
from headwise.simulation.person import Habits
from headwise.training.scores import Answers, live_scores
from headwise.training.selection import select

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from reference import paper_features

PEOPLE = 18


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def verdict(met: bool) -> str:
    return "yes" if met else "NO"


def command(*arguments: object) -> tuple[float, float, float]:
    """Its seconds on the clock, its CPU seconds, and its peak memory in GB."""
    began = time.perf_counter()
    line = [sys.executable, "-m", "headwise", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(line, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"failed: {line}")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9


def at_the_papers_size(folder: Path, compare: bool) -> None:
    study, scores = folder / "study", folder / "scores.tsv"
    command("simulate", "golf", "-o", study, "--participants", PEOPLE)
    samples = pl.scan_csv(study / "*.csv").select(pl.len()).collect().item()
    heading(f"{PEOPLE} people, {samples:,} samples, 2 jobs", "Seconds", "CPU seconds", "Peak GB", "Target", "Met")
    everything = ["--scores", scores, "--report", folder / "report.html", *["--compare"] * compare]
    runs = [
        ("Train, default recipe", ["-o", folder / "default.hwm"], 120),
        ("Train, paper's recipe", ["-o", folder / "paper.hwm", "--preset", "paper"], 120),
        (
            "Both cross-validations and report" + ", with SVM and forest" * compare,
            ["--preset", "paper", *everything],
            900,
        ),
    ]
    for name, options, limit in runs:
        wall, cpu, memory = command("train", study, "-j", 2, *options)
        row(
            name, f"{wall:.0f}", f"{cpu:.0f}", f"{memory:.1f}", f"{limit} s, 4 GB", verdict(wall < limit and memory < 4)
        )

    found = pl.read_csv(scores, separator="\t", null_values="n/a").filter(scoring="samples")
    heading("Paper's recipe on simulated golf", "Method", "F1", "AUC")
    for it in training.means(found.select("protocol", "method", "participant", "f1", "auc")).iter_rows(named=True):
        row(it["protocol"], it["method"], f"{it['f1']:.2f}", f"{it['auc']:.2f}")


def cpu_seconds(work, repeats: int = 1) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(repeats))


def train_by_hand(recording: headwise.Recording) -> None:
    """The recipe in vectorised NumPy and XGBoost, given the same thinning to every fourth sample."""
    recent, waits = paper_features.prepare(recording.head, np.nan_to_num(recording.gaze, nan=1), recording.position, 64)
    found = paper_features.window_features({name: windows[::4] for name, windows in recent.items()})
    values = np.column_stack([*found.values(), waits[::4]]).astype(np.float32)
    gesture = recording.columns["label"][::4] == "head_gesture"
    kept = values[:, select(values, gesture, 81)]
    rows = np.hstack([np.roll(kept, lag // 32, axis=0) for lag in training.PAPER.lags])
    xgboost.XGBClassifier(n_estimators=20, n_jobs=1).fit(rows, gesture)


def against_peers() -> None:
    recording, other = golf.simulate(100), golf.simulate(101)
    trained = training.train(training.load(recording), "paper", jobs=1)
    heading("Paper's recipe, CPU time", "headwise", "Peer", "Ratio", "Target", "Met")
    ours = cpu_seconds(lambda: training.train(training.load(recording), "paper", jobs=1), 2)
    theirs = cpu_seconds(lambda: train_by_hand(recording), 2)
    cells = f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}", 2, verdict(theirs > 2 * ours)
    row("Training on one person, against NumPy features and XGBoost", *cells)

    booster, inputs = trained.fit.booster, trained.examples[:1]
    theirs = (
        cpu_seconds(lambda: [booster.inplace_predict(inputs, validate_features=False) for _ in range(500)], 9) / 500
    )
    ours = cpu_seconds(lambda: headwise.Classifier(model=trained.model).push_block(other), 9) / len(other)
    cells = f"{1e6 * ours:.1f} us", f"{1e6 * theirs:.0f} us", f"{theirs / ours:.0f}", 15, verdict(theirs > 15 * ours)
    row("A sample through the whole pipeline, against XGBoost's `inplace_predict` of one row", *cells)


def session(who: int, seconds: float, **habits: float) -> training.Dataset:
    """One person in one headset; each length gives other behaviour."""
    traits, rng = np.random.default_rng(who), np.random.default_rng([who, int(seconds)])
    person = Person(rng, replace(Habits.random(traits), **habits))
    person.wait(1)
    natural.act(person, seconds, natural.ACTIVITIES)
    recording = Device.random(traits).record(person.perform(), traits)
    recording.columns["label"][recording.columns["label"] == ""] = "still"
    return training.load(recording)


def golfer(who: int) -> tuple[training.Dataset, training.Dataset]:
    """Every fourth trial to learn from, and the rest to test on."""
    recording = golf.simulate(who, 32)
    label, learned = recording.columns["label"], recording.columns["trial"].astype(int) % 4 == 0

    def part(rows: np.ndarray) -> training.Dataset:
        recording.columns["label"] = np.where(rows, label, "")
        return training.load(recording)

    return part(learned), part(~learned)


def live(dataset: training.Dataset, model: headwise.Model | None) -> list[float]:
    answers = Answers.blank(dataset)
    answers.fill(dataset, np.ones(len(dataset.participant_of_trial), bool), model=model)
    scores = live_scores(dataset, answers, answers, np.ones(len(dataset.time), bool))
    return [scores["f1"], scores["found"], scores["false_per_min"]]


def adapting() -> None:
    heading("8 simulated people: 3 minutes to learn, 10 to test", "Model", "F1", "Found", "False/min")
    kinds = {
        "Usual": {},
        "Head leads the eyes by up to 0.35 s": {"head_delay": -0.35},
        "Weak reflex": {"reflex_gain": 0.5},
    }
    people = range(200, 208)
    cases = {
        kind: [(session(who, 180, **habits), session(who, 600, **habits)) for who in people]
        for kind, habits in kinds.items()
    }
    cases["Golf, with its tiny corrections"] = [golfer(who) for who in people]
    for kind, pairs in cases.items():
        for name, recipe in {"shipped": None, "adapted": training.adapting(), "from scratch": "default"}.items():
            scores = [live(test, recipe and training.train(learn, recipe).model) for learn, test in pairs]
            f1, found, false = np.mean(scores, axis=0)
            row(kind, name, f"{f1:.3f}", f"{found:.2f}", f"{false:.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        at_the_papers_size(Path(temporary), "--compare" in sys.argv[1:])
    against_peers()
    adapting()
