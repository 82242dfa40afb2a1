"""Scores the classifier on recordings that are labelled by task. docs/model-card.md defines each figure."""

from collections import defaultdict
from copy import copy

import numpy as np
from scipy import signal
from scipy.spatial.transform import Rotation

import headwise
from headwise import Recording
from headwise.simulation.shapes import to_angles, to_direction

SHARES = ("recall", "false_share", "gaze_recall", "still_recall", "event_recall")
TIMINGS = ("onset_ms", "release_ms", "entries")
NAMED = ("nod", "shake")
ONSET_TOLERANCE = 0.15  # seconds
FEWEST_GESTURES, FEWEST_MINUTES = 20, 5  # for a set to count as the worst


def spans(flags):
    edges = np.flatnonzero(np.diff(np.r_[0, flags, 0]))
    return [slice(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


class Truth:
    """A recording, and what its labels and its head alone say of each row. Nothing here comes from the core."""

    def __init__(self, recording):
        self.recording, self.time = recording, recording.time - recording.start
        self.label = label = recording.columns.get("label", np.full(len(recording), "head_gaze"))
        self.gesture, self.gaze = np.isin(label, ["head_gesture", *NAMED]), label == "head_gaze"
        self.no_gesture = self.gaze | (label == "frozen_eye")
        before, after = (self.rows_at(self.time + offset) for offset in (-0.06, 0.06))
        head, seconds = Rotation.from_quat(recording.head), (self.time[after] - self.time[before]).clip(1e-6)
        speed = np.degrees((head[before].inv() * head[after]).magnitude()) / seconds
        self.fast = speed > 3
        self.moving, self.resting = self.for_at_least(self.fast, 0.1), self.for_at_least(speed < 1, 0.3)

    def rows_at(self, times):
        return np.searchsorted(self.time, times).clip(max=len(self.time) - 1)

    def for_at_least(self, flags, seconds):
        breaks = np.r_[0, np.flatnonzero(~flags)]
        last_break = breaks[np.searchsorted(breaks, np.arange(len(flags)), "right") - 1]
        return self.time - self.time[last_break] >= seconds

    def through(self, delay=0.0, gain=1.0, noise=0.0, loss=0.0, position=True):
        """The same movements, as a worse tracker would have reported them."""
        rng, worse, old = np.random.default_rng(0), copy(self), self.recording
        rows = np.arange(len(self.time)) - round(delay / np.median(np.diff(self.time)))
        eye = to_angles(old.gaze)[rows.clip(0, len(rows) - 1)] * gain + rng.normal(0, noise, (len(rows), 2))
        eye[rng.uniform(size=len(eye)) < loss] = np.nan
        worse.recording = Recording(self.time, old.head, to_direction(eye), position=old.position if position else None)
        return worse

    def short_gestures(self):
        return [span for span in spans(self.gesture) if np.ptp(self.time[span]) <= 12 and self.fast[span].any()]

    def first_cycle_end(self, span, shape):
        """When a nod's second stroke ends, or a shake's third."""
        angles = to_angles(Rotation.from_quat(self.recording.head[span]).apply([0, 0, 1]))
        angle = np.unwrap(angles[:, int(shape == "nod")], period=360)
        angle -= np.linspace(angle[0], angle[-1], len(angle))
        turns = [row for way in (1, -1) for row in signal.find_peaks(way * angle, prominence=np.ptp(angle) / 5)[0]]
        ends = [*sorted(turns), len(angle) - 1]
        return self.time[span][ends[min(1 if shape == "nod" else 2, len(ends) - 1)]]


def judge(truth, **options):
    """Lists of figures: a share or a count for the recording, and a timing for each of its short gestures."""
    result = headwise.classify(truth.recording, check=False, **options)
    figures = defaultdict(list, minutes=[np.diff(truth.time)[truth.no_gesture[1:]].sum() / 60])
    for part in (_live_states, _events, _verdicts):
        part(truth, result, figures)
    return figures


def _live_states(truth, result, figures):
    state, time = result.samples["state"].to_numpy(), truth.time
    called = state == "head_gesture"
    entered = called & ~np.r_[False, called[:-1]]
    shares = {
        "recall": called[truth.moving & truth.gesture],
        "false_share": called[truth.moving & truth.no_gesture],
        "gaze_recall": state[truth.moving & truth.gaze & np.isfinite(truth.recording.gaze[:, 0])] == "head_gaze",
        "still_recall": state[truth.resting] == "still",
        "event_recall": result.samples["state_aligned"].to_numpy()[truth.moving & truth.gesture] == "head_gesture",
    }
    figures.update({name: [hits.mean()] for name, hits in shares.items() if len(hits) > 100})
    figures["false_entries"] = [(entered & truth.no_gesture).sum()]
    for span in truth.short_gestures():
        found = called[span].any()
        wait = time[span][called[span].argmax()] - time[span][truth.fast[span].argmax()]
        figures["found"].append(found)
        figures["onset_ms"].append(1000 * min(max(wait, 0), 1) if found else 1000)
        if found:
            over = time[span.stop :][~called[span.stop :]]
            figures["release_ms"].append(1000 * (over[0] - time[span][-1]) if len(over) else 1000)
            figures["entries"].append(entered[span][1:].sum() + called[span][0])


def _events(truth, result, figures):
    events = result.events.filter(trial_type="head_gesture")
    onset, duration, shape, direction = (
        events[name].to_numpy() for name in ("onset", "duration", "shape", "direction")
    )
    false = truth.no_gesture[truth.rows_at(onset + duration / 2)]
    figures["false_events"], figures["false_nods"] = [false.sum()], [np.isin(shape[false], NAMED).sum()]
    for name in NAMED:
        onsets = onset[(shape == name) & ((name == "shake") | (direction < 0))]
        for span in spans(truth.label == name):
            figures["named"].append((np.abs(onsets - truth.time[span.start]) < ONSET_TOLERANCE).any())


def _verdicts(truth, result, figures):
    """The wait from the true end of a stroke or a first cycle. A withdrawn stroke has no true end but its own."""
    figures["withdrawn_ms"] = [1000 * (told.time - told.offset) for told in result.verdicts if not told.confirmed]
    for span in truth.short_gestures():
        start, end, label = truth.time[span.start], truth.time[span][-1], truth.label[span.start]
        shape = label if label in NAMED else "stroke"
        told = [told for told in result.verdicts if told.shape == shape and told.onset < end and told.offset > start]
        if label in NAMED and told:
            figures[f"{shape}_ms"].append(1000 * (told[0].time - truth.first_cycle_end(span, shape)))
        elif told and end - start < 2:
            figures["stroke_ms"].append(1000 * (told[-1].time - end))


def pooled(all_figures):
    merged = defaultdict(list)
    for figures in all_figures:
        for name, values in figures.items():
            merged[name] += values
    return merged


def by_set(sets, **options):
    return {name: pooled(judge(truth, **options) for truth in truths) for name, truths in sets.items()}


def centre(name, values):
    return np.nan if not len(values) else np.median(values) if name.endswith("_ms") else np.mean(values)


def per_minute(figures, count):
    return sum(figures[count]) / sum(figures["minutes"]) if sum(figures["minutes"]) else np.nan


def summarise(results):
    """Shares are means over the real sets, timings pool every set, and the rest are the worst set's."""
    real = [figures for name, figures in results.items() if "simulated" not in name]
    simulated = [figures for name, figures in results.items() if "simulated" in name]
    long, everything = (
        [figures for figures in real if sum(figures["minutes"]) >= FEWEST_MINUTES],
        pooled(results.values()),
    )
    summary = {name: np.mean([np.mean(figures[name]) for figures in real if figures[name]]) for name in SHARES}
    summary |= {name: centre(name, everything[name]) for name in TIMINGS}
    for name in ("found", "named"):
        summary[name] = min(np.mean(one[name]) for one in results.values() if len(one[name]) >= FEWEST_GESTURES)
    return summary | {
        "f1": 2 * summary["recall"] / (1 + summary["recall"] + summary["false_share"]),
        "false_per_min": max(per_minute(figures, "false_entries") for figures in long),
        "events_per_min": max(per_minute(figures, "false_events") for figures in long),
        "nods_per_hour": 60 * per_minute(pooled(real), "false_nods"),
        "gait_per_min": np.nanmax([per_minute(figures, "false_nods") for figures in simulated]),
    }
