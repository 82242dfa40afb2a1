"""Prints the model card's figures, from the labelled recordings under $HEADWISE_DATA."""

import os
import sys
from pathlib import Path

import numpy as np
from _measure import heading, row, verdict
from _scoring import Truth, by_set, centre, judge, per_minute, pooled, summarise

import headwise
from headwise import Recording
from headwise.reading import loading
from headwise.shipped import sources
from headwise.simulation.shapes import RATE, to_quaternion

# Each figure's heading, and its target: at least this if it is a share, and otherwise at most.
FIGURES = {
    "named": ("Named", 0.9),
    "nods_per_hour": ("False nods an hour", 0.5),
    "gait_per_min": ("False nods a minute, simulated", 0.3),
    "events_per_min": ("False events a minute", 0.15),
    "event_recall": ("Event recall", 0.97),
    "f1": ("Live F1", 0.975),
    "found": ("Found", 0.9),
    "false_per_min": ("False entries a minute", 0.5),
    "entries": ("Entries a gesture", 1.1),
    "onset_ms": ("Onset, ms", 200),
    "release_ms": ("Release, ms", 200),
    "gaze_recall": ("Head-Gaze recall", 0.98),
    "still_recall": ("Still recall", 0.95),
}
AT_LEAST = ("named", "event_recall", "f1", "found", "gaze_recall", "still_recall")
MAIN = ("named", "nods_per_hour", "gait_per_min", "events_per_min", "f1", "false_per_min", "onset_ms")
WORSE_TRACKERS = {
    "None": {},
    "No head position": {"position": False},
    "Eye 20 ms earlier": {"delay": -0.02},
    "Eye 60 ms earlier": {"delay": -0.06},
    "Eye 60 ms later": {"delay": 0.06},
    "Eye's angles times 0.6": {"gain": 0.6},
    "Eye's angles times 1.3": {"gain": 1.3},
    "Noise of 1°": {"noise": 1.0},
    "A fifth of the eye's samples lost": {"loss": 0.2},
}


def load(data):
    folders = sorted([*data.glob("scored/*"), *data.glob("harder/*")], key=lambda it: ("simulated" in it.name, it.name))
    return {
        folder.name: [Truth(loading.load(path).recording) for path in sorted(folder.glob("*.csv.gz"))]
        for folder in folders
    }


def meets_target(name, value):
    return value >= FIGURES[name][1] if name in AT_LEAST else value <= FIGURES[name][1]


def shown(value):
    return "" if np.isnan(value) else f"{value:.0f}" if abs(value) >= 20 else f"{round(value, 3):g}"


def targets(ours, baseline):
    heading("Figure", "headwise", "BimodalGaze", "Target", "Met")
    for name, (title, target) in FIGURES.items():
        wanted = f"at {'least' if name in AT_LEAST else 'most'} {target}"
        row(title, shown(ours[name]), shown(baseline[name]), *verdict(wanted, meets_target(name, ours[name])))


def each_set(results):
    means = {"named": "Named", "found": "Found", "recall": "Live recall", "event_recall": "Event recall"}
    heading("Set", *means.values(), "Minutes with no gesture", "False entries", "False events", "False nods")
    for title, figures in results.items():
        minutes = sum(figures["minutes"])
        counts = [sum(figures[name]) if minutes else "" for name in ("false_entries", "false_events", "false_nods")]
        row(title, *(shown(centre(name, figures[name])) for name in means), f"{minutes:.1f}", *counts)


def waits(figures):
    heading("Verdict", "Count", "Median, ms", "95th percentile", "Longest", "Within 300 ms")
    for name in ("nod", "shake", "stroke", "withdrawn"):
        values = np.array(figures[f"{name}_ms"])
        percentiles = (f"{value:.0f}" for value in np.percentile(values, [50, 95, 100]))
        row(name.capitalize(), len(values), *percentiles, f"{np.mean(values <= 300):.1%}")


def variants(title, summaries):
    heading(title, *(FIGURES[name][0] for name in MAIN))
    for variant, summary in summaries.items():
        row(variant, *(shown(summary[name]) for name in MAIN))


def with_worse_tracker(sets, **faults):
    """An eye that is frozen in the world is left out, since it would no longer be frozen."""
    working = {name: [one for one in truths if (one.no_gesture == one.gaze).all()] for name, truths in sets.items()}
    return by_set({name: [truth.through(**faults) for truth in truths] for name, truths in working.items()})


def vive_logs(data):
    logs = [path for path in sorted(data.glob("logs/vive/TESTN*.csv")) if "NA10" not in path.name]  # no head poses
    figures = pooled(judge(Truth(loading.load(path).recording)) for path in logs)
    heading("Unlabelled", "Minutes", "Entries a minute", "Gesture events", "Nods and shakes")
    counts = sum(figures["false_events"]), sum(figures["false_nods"])
    row("Vive logs", f"{sum(figures['minutes']):.1f}", shown(per_minute(figures, "false_entries")), *counts)


def head_only(data, sets):
    heads = {
        name: [Recording(one.time, one.recording.head) for one in sets[name]]
        for name in ("walk_and_look", "gaze_shifts")
    }
    for kind in ("nod", "shake"):
        turns = map(sources.head_angles, sorted(data.glob(f"training/nod_shake_gyro/*/{kind}*")))
        heads[f"Real {kind}s, by gyroscope"] = [
            Recording(np.arange(len(one)) / RATE, to_quaternion(one)) for one in turns
        ]
    heading("Recordings", "Minutes", "Nods found", "Shakes found")
    for name, recordings in heads.items():
        shapes = np.concatenate([headwise.classify(one, head_only=True).events["shape"] for one in recordings])
        minutes = sum(np.ptp(one.time) for one in recordings) / 60
        row(name, f"{minutes:.1f}", np.sum(shapes == "nod"), np.sum(shapes == "shake"))


def main(data):
    sets = load(data)
    ours = by_set(sets)
    targets(summarise(ours), summarise(by_set(sets, method="bimodal")))
    each_set(ours)
    waits(pooled(ours.values()))
    variants("Sensitivity", {level: summarise(by_set(sets, sensitivity=level)) for level in (0, 0.25, 0.5, 0.75, 1)})
    variants("Fault", {name: summarise(with_worse_tracker(sets, **faults)) for name, faults in WORSE_TRACKERS.items()})
    vive_logs(data)
    head_only(data, sets)


if __name__ == "__main__":
    if "HEADWISE_DATA" not in os.environ:
        sys.exit("HEADWISE_DATA must name the folder of real recordings")
    main(Path(os.environ["HEADWISE_DATA"]))
