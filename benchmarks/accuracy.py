"""Prints the model card's figures, from the labelled recordings under $HEADWISE_DATA/scored."""

import os
import sys
from collections import defaultdict
from copy import copy
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import headwise
from headwise import Recording
from headwise.reading import loading
from headwise.shipped import sources
from headwise.simulation.shapes import RATE, to_angles, to_direction, to_quaternion

SHARES = ("recall", "false_share", "gaze_recall", "still_recall")
TIMINGS = ("found", "onset_ms", "release_ms", "entries")
WORSE_TRACKERS = {
    "As recorded": {},
    "Eye 20 ms earlier": {"delay": -0.02},
    "Eye 60 ms earlier": {"delay": -0.06},
    "Eye 60 ms later": {"delay": 0.06},
    "Eye's angles times 0.6": {"gain": 0.6},
    "Eye's angles times 1.3": {"gain": 1.3},
    "Noise of 1° added": {"noise": 1.0},
    "A fifth of the eye's samples lost": {"loss": 0.2},
}


class Truth:
    """A recording, and what its labels and its head alone say of each row. Nothing here comes from the core."""

    def __init__(self, path):
        self.recording = recording = loading.load(path).recording
        self.time = time = recording.time
        label = recording.columns["label"]
        self.gesture, self.gaze = label == "head_gesture", label == "head_gaze"
        self.no_gesture = self.gaze | (label == "frozen_eye")
        before, after = (np.searchsorted(time, time + offset).clip(max=len(time) - 1) for offset in (-0.06, 0.06))
        head = Rotation.from_quat(recording.head)
        speed = np.degrees((head[before].inv() * head[after]).magnitude()) / (time[after] - time[before]).clip(1e-6)
        self.fast = speed > 3
        self.moving, self.resting = self.for_at_least(self.fast, 0.1), self.for_at_least(speed < 1, 0.3)

    def for_at_least(self, flags, seconds):
        breaks = np.r_[0, np.flatnonzero(~flags)]
        last_break = breaks[np.searchsorted(breaks, np.arange(len(flags)), "right") - 1]
        return self.time - self.time[last_break] >= seconds

    def through(self, delay=0.0, gain=1.0, noise=0.0, loss=0.0):
        """The same movements, as a worse eye tracker would have reported them."""
        rng, worse = np.random.default_rng(0), copy(self)
        rows = np.arange(len(self.time)) - round(delay / np.median(np.diff(self.time)))
        eye = to_angles(self.recording.gaze)[rows.clip(0, len(rows) - 1)] * gain + rng.normal(0, noise, (len(rows), 2))
        eye[rng.uniform(size=len(eye)) < loss] = np.nan
        worse.recording = Recording(self.time, self.recording.head, to_direction(eye))
        return worse

    def short_gestures(self):
        edges = np.flatnonzero(np.diff(np.r_[0, self.gesture, 0]))
        spans = (slice(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True))
        return [span for span in spans if np.ptp(self.time[span]) <= 12 and self.fast[span].any()]


def judge(truth, **options):
    """Lists of figures: one share for the recording, and one timing for each of its short gestures."""
    state = headwise.classify(truth.recording, check=False, **options).samples["state"].to_numpy()
    called, time, figures = state == "head_gesture", truth.time, defaultdict(list)
    entered = called & ~np.r_[False, called[:-1]]
    shares = {
        "recall": called[truth.moving & truth.gesture],
        "false_share": called[truth.moving & truth.no_gesture],
        "gaze_recall": state[truth.moving & truth.gaze & np.isfinite(truth.recording.gaze[:, 0])] == "head_gaze",
        "still_recall": state[truth.resting] == "still",
    }
    figures.update({name: [hits.mean()] for name, hits in shares.items() if len(hits) > 100})
    figures["false_entries"] = [(entered & truth.no_gesture).sum()]
    figures["minutes"] = [np.diff(time)[truth.no_gesture[1:]].sum() / 60]
    for span in truth.short_gestures():
        found = called[span].any()
        wait = time[span][called[span].argmax()] - time[span][truth.fast[span].argmax()]
        figures["found"].append(found)
        figures["onset_ms"].append(1000 * min(max(wait, 0), 1) if found else 1000)
        if found:
            figures["release_ms"].append(1000 * (time[span.stop + called[span.stop :].argmin()] - time[span][-1]))
            figures["entries"].append(entered[span][1:].sum() + called[span][0])
    return figures


def load(folder):
    return {it.name: [Truth(path) for path in sorted(it.glob("*.csv.gz"))] for it in sorted(folder.iterdir())}


def by_set(sets, **options):
    results = {name: defaultdict(list) for name in sets}
    for name, truths in sets.items():
        for truth in truths:
            for figure, values in judge(truth, **options).items():
                results[name][figure] += values
    return results


def centre(name, values):
    return np.nan if not len(values) else np.median(values) if name.endswith("_ms") else np.mean(values)


def summarise(results):
    """Shares are means over the real sets, timings pool every set, and false entries are the worst long set's."""
    real = [figures for name, figures in results.items() if "simulated" not in name]
    summary = {name: np.mean([np.mean(it[name]) for it in real if it[name]]) for name in SHARES}
    summary |= {name: centre(name, [value for it in results.values() for value in it[name]]) for name in TIMINGS}
    summary["f1"] = 2 * summary["recall"] / (1 + summary["recall"] + summary["false_share"])
    summary["false_per_min"] = max(
        sum(it["false_entries"]) / sum(it["minutes"]) for it in real if sum(it["minutes"]) >= 5
    )
    return summary


def table(heading, rows):
    names = list(next(iter(rows.values())))
    print(f"\n| {heading} | {' | '.join(names)} |\n{'|---' * (len(names) + 1)}|")
    for title, row in rows.items():
        cells = (
            "" if np.isnan(row[it]) else f"{row[it]:.0f}" if it.endswith("_ms") else f"{round(row[it], 3):g}"
            for it in names
        )
        print(f"| {title} | {' | '.join(cells)} |")


def with_worse_tracker(sets, **faults):
    """An eye that is frozen in the world is left out, since it would no longer be frozen."""
    working = {name: [it for it in truths if (it.no_gesture == it.gaze).all()] for name, truths in sets.items()}
    return by_set({name: [it.through(**faults) for it in truths] for name, truths in working.items()})


def live_entries(recording, **options):
    called = headwise.classify(recording, **options).samples["state"] == "head_gesture"
    return np.sum(np.diff(called, prepend=0) > 0)


def gestures_in(recordings, **options):
    events = [headwise.classify(it, **options).events.filter(trial_type="head_gesture") for it in recordings]
    shapes = np.concatenate([it["shape"].to_numpy() for it in events])
    counts = {shape: np.sum(shapes == shape) for shape in ("stroke", "nod", "shake")}
    return {"minutes": round(sum(np.ptp(it.time) for it in recordings) / 60, 1)} | counts


def events_without_labels(data, sets):
    """Gesture events in the Vive logs, where none was asked for, and from the head alone in every real set."""
    logs = [path for path in sorted(data.glob("logs/vive/TESTN*.csv")) if "NA10" not in path.name]  # no head poses
    vive = [loading.load(path).recording for path in logs]
    entries = sum(map(live_entries, vive))
    table("With the eye", {"Vive logs": gestures_in(vive) | {"live entries": entries}})
    heads = {name: [Recording(it.time, it.recording.head) for it in truths] for name, truths in sets.items()}
    for kind in ("nod", "shake"):
        turns = map(sources.head_angles, sorted(data.glob(f"training/nod_shake_gyro/*/{kind}*")))
        heads[f"gyroscope {kind}s"] = [Recording(np.arange(len(it)) / RATE, to_quaternion(it)) for it in turns]
    table("Head only", {name: gestures_in(it, head_only=True) for name, it in heads.items()})


def main(data):
    sets = load(data / "scored")
    ours, baseline = by_set(sets), by_set(sets, method="bimodal")
    order = ("f1", "false_per_min", *TIMINGS, "gaze_recall", "still_recall")
    summaries = {"HeadBoost": summarise(ours), "BimodalGaze": summarise(baseline)}
    table("Method", {method: {name: it[name] for name in order} for method, it in summaries.items()})
    waits = np.array([[wait for it in results.values() for wait in it["onset_ms"]] for results in (ours, baseline)])
    leads = np.diff(waits[:, (waits < 1000).all(axis=0)], axis=0)
    print(f"\nOnset lead over BimodalGaze on the {leads.size} gestures that both find: mean {leads.mean():.0f} ms")

    totals = ("false_entries", "minutes")
    rows = {
        title: {name: centre(name, it[name]) for name in (*SHARES, "found")} | {name: sum(it[name]) for name in totals}
        for title, it in ours.items()
    }
    table("Set", rows)
    curve = {level: summarise(by_set(sets, sensitivity=level)) for level in (0, 0.25, 0.5, 0.75, 1)}
    table("Sensitivity", {level: {name: it[name] for name in order[:4]} for level, it in curve.items()})
    trackers = {title: summarise(with_worse_tracker(sets, **faults)) for title, faults in WORSE_TRACKERS.items()}
    table("Tracker", {title: {name: it[name] for name in order[:4]} for title, it in trackers.items()})
    events_without_labels(data, sets)


if __name__ == "__main__":
    if "HEADWISE_DATA" not in os.environ:
        sys.exit("HEADWISE_DATA must name the folder of real recordings")
    main(Path(os.environ["HEADWISE_DATA"]))
