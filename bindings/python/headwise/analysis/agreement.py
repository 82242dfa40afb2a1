"""How well two sets of movements agree: by sample, by event, and in their timing."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from headwise.analysis.kinematics import measure_spans, step_rows
from headwise.analysis.spans import (
    Indices,
    clip,
    inside,
    movements_of,
    overlaps,
    require_one_clock,
    rows_of,
    sample_times,
    union,
)
from headwise.errors import HeadwiseError
from headwise.recording import Floats, Recording

BIASES = ("onset", "offset", "duration", "amplitude")


def kappa(recording: Recording, first: pl.DataFrame, second: pl.DataFrame, within: ArrayLike | None = None) -> float:
    """Cohen's kappa for moving or still, over the recording's samples, or those `within` (start, stop) spans.

    It is NaN where chance alone would agree everywhere, as when neither has any movement.
    """
    require_one_clock(recording)
    times = sample_times(recording)
    if within is not None:
        times = times[inside(times, _pairs(within))]
    return kappa_of(sample_counts(times, movements_of(first), movements_of(second)))


def event_f1(
    found: pl.DataFrame, truth: pl.DataFrame, within: ArrayLike | None = None, *, min_overlap: float = 0.5
) -> dict[str, float]:
    """`precision`, `recall` and `f1` of events paired one to one, best overlap first.

    A pair counts if the time that they share is at least `min_overlap` of the time that either covers.
    """
    return f1_of(event_counts(_events_in(found, within), _events_in(truth, within), min_overlap))


def bias(
    recording: Recording, found: pl.DataFrame, *raters: pl.DataFrame, within: ArrayLike | None = None
) -> pl.DataFrame:
    """Detector minus the raters' union, in seconds and degrees, for each pair matched one to one by midpoint.

    So a positive `onset` means that the detector's is later.
    """
    require_one_clock(recording)
    truth = union(*(_events_in(rater, within) for rater in raters))
    return pl.DataFrame(differences(step_rows(recording), _events_in(found, within), truth), BIASES, orient="row")


def _pairs(spans: ArrayLike) -> Floats:
    try:
        return np.asarray(spans, dtype=float).reshape(-1, 2)
    except (TypeError, ValueError):
        raise HeadwiseError("within must be (start, stop) pairs, in seconds") from None


def _events_in(events: pl.DataFrame, within: ArrayLike | None) -> Floats:
    spans = movements_of(events)
    return spans if within is None else clip(spans, _pairs(within))


def sample_counts(times: Floats, first: Floats, second: Floats) -> Floats:
    """How many samples there are, and how many are moving in the first, in the second and in both. Counts add up."""
    first, second = union(first), union(second)
    moving = (np.diff(rows_of(times, spans)).sum() for spans in (first, second, clip(first, second)))
    return np.array([len(times), *moving], dtype=float)


def kappa_of(counts: Floats) -> float:
    samples, first, second, both = counts
    by_chance = first * (samples - second) + second * (samples - first)  # disagreements, times the samples
    return float(1 - samples * (first + second - 2 * both) / by_chance) if by_chance else np.nan


def event_counts(found: Floats, truth: Floats, min_overlap: float) -> Floats:
    """How many events were found, are true, and pair up. Counts add up."""
    ours, theirs, shared = overlaps(found, truth)
    together = np.diff(shared).ravel()
    shares = together / (np.diff(found).ravel()[ours] + np.diff(truth).ravel()[theirs] - together)
    paired_ours, paired_theirs = set(), set()
    for pair in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares >= min_overlap - 1e-9)]:
        if ours[pair] not in paired_ours and theirs[pair] not in paired_theirs:
            paired_ours.add(ours[pair])
            paired_theirs.add(theirs[pair])
    return np.array([len(found), len(truth), len(paired_ours)], dtype=float)


def f1_of(counts: Floats) -> dict[str, float]:
    found, true, paired = counts.tolist()
    parts = {"precision": (paired, found), "recall": (paired, true), "f1": (2 * paired, found + true)}
    return {name: top / bottom if bottom else np.nan for name, (top, bottom) in parts.items()}


def match_midpoints(found: Floats, truth: Floats) -> tuple[Indices, Indices]:
    """The rows of each found movement that holds the midpoint of exactly one true one, and of that one."""
    held = rows_of(truth.mean(axis=1), found)
    ours = np.flatnonzero(held[:, 1] - held[:, 0] == 1)
    return ours, held[ours, 0]


def differences(rows: Floats, found: Floats, truth: Floats) -> Floats:
    """A row of BIASES for each matched pair. `rows` are the recording's `step_rows`."""
    ours, theirs = match_midpoints(found, truth)
    shifts = found[ours] - truth[theirs]
    larger = measure_spans(rows, found[ours])["amplitude"] - measure_spans(rows, truth[theirs])["amplitude"]
    return np.column_stack([shifts, np.diff(shifts), larger.to_numpy()])
