"""Runs a detector over whole recordings."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from headwise.detection.events import events_frame
from headwise.detection.runs import participants, trials
from headwise.detection.settings import BASELINE, make_core, method_name, values_in_use
from headwise.errors import HeadwiseError
from headwise.recording import Recording

if TYPE_CHECKING:
    import polars as pl

RUN_UP = 0.15  # pushed before a baseline window, so that its first velocities are whole


def detect(recording: Recording, method: str = "svt", **settings: Any) -> "pl.DataFrame":
    """Find a recording's head movements: one row each, with `onset` in seconds from the first sample.

    Args:
        recording: Only its head poses count, and its `participant` and `trial` columns if it has them.
        method: svt, bmat, chen-walton, dizco or tree.
        settings: Any that docs/detectors.md lists for the method; `preset`, "instant" or "pursuit", for the paper's
            threshold; and for the tree `model`, a file from `headwise fit`.
    """
    if not isinstance(recording, Recording):
        raise HeadwiseError(f"detect needs a Recording, as headwise.read returns, not a {type(recording).__name__}")
    given = {name: value for name, value in settings.items() if value is not None}
    stretches = participants(recording)
    learnt: dict[str, dict[str, float]] = {name: {} for name, _ in stretches}
    if method_name(method) == "bmat" and "trial" in recording.columns and not given.keys() >= set(BASELINE):
        for person in learnt:
            learnt[person] = baseline([recording[rows] for name, rows in stretches if name == person], **given)
    reports = bytearray()
    for person, rows in stretches:
        core = make_core(method, learnt[person] | given)
        reports += core.push_rows(recording.time[rows], recording.head[rows])
        core.finish()
        reports += core.reports()
    return events_frame(reports, recording.start, recording.origin)


def baseline(recordings: Iterable[Recording], **settings: Any) -> dict[str, float]:
    """BMAT's baseline, pooled over the time before every trial of one participant's recordings.

    Returns settings to pass to `detect` or `Detector`: none if no trial has a usable window before it.
    """
    core = make_core("bmat", settings)
    lead = values_in_use(core)["baseline_window"] + RUN_UP
    for recording in recordings:
        earliest = 0
        for _, rows in trials(recording):
            first = _rows_back(recording, rows.start, lead, earliest)
            core.push_rows(recording.time[first : rows.start + 1], recording.head[first : rows.start + 1])
            core.mark_trial()
            core.finish()
            earliest = first
    learnt = values_in_use(core)
    return {name: learnt[name] for name in BASELINE} if core.has_trials else {}


def _rows_back(recording: Recording, row: int, seconds: float, earliest: int) -> int:
    """The last row more than `seconds` before this one. No bisection, since clocks can be reset."""
    early = np.flatnonzero(recording.time[earliest:row] < recording.time[row] - seconds)
    return earliest + int(early[-1]) if len(early) else earliest
