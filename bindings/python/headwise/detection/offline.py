"""Runs a detector over whole recordings."""

from collections.abc import Iterable
from itertools import compress
from typing import TYPE_CHECKING, Any

from headwise.annotating import annotate
from headwise.checks import check_time
from headwise.detection.events import events_frame
from headwise.detection.settings import BASELINE, make_core, method_name, values_in_use
from headwise.errors import HeadwiseError
from headwise.recording import Recording
from headwise.runs import participants, run_starts

if TYPE_CHECKING:
    import polars as pl


def detect(recording: Recording, method: str = "svt", **settings: Any) -> "pl.DataFrame":
    """Find a recording's head movements: one row each, with `onset` in seconds from the first sample.

    Args:
        recording: Only its head poses count, and its `participant` and `trial` columns if it has them. Events get
            those, its `condition` and its last `marker`.
        method: svt, bmat, chen-walton, dizco or tree.
        settings: Any that docs/detectors.md lists for the method; `preset`, "instant" or "pursuit", for the paper's
            threshold; and for the tree `model`, a file from `headwise fit`.
    """
    return annotate(bare_events(recording, method, **settings), recording)


def bare_events(recording: Recording, method: str, **settings: Any) -> "pl.DataFrame":
    """As `detect`, without the recording's columns, for callers that detect many times over."""
    if not isinstance(recording, Recording):
        raise HeadwiseError(f"detect needs a Recording, as headwise.read returns, not a {type(recording).__name__}")
    check_time(recording)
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
    for recording in recordings:
        names, starts = run_starts(recording, "trial")
        core.mark_trials(recording.time, recording.head, list(compress(starts, names)))
    learnt = values_in_use(core)
    return {name: learnt[name] for name in BASELINE} if core.has_trials else {}
