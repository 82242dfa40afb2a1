"""Fits the detectors to raters' labels, and scores each on data that it was not fitted to."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from tqdm import tqdm

from headwise.analysis import tree
from headwise.analysis.scoring import Scores, against_raters, mean_and_error, mean_kappa, score_found, with_settings
from headwise.analysis.study import Block, Study, StudyWarning
from headwise.detection import METHODS
from headwise.errors import HeadwiseError
from headwise.recording import Floats

_SPEEDS = np.r_[0.25:3:0.25, 3:30:0.5, 30:62:2]
THRESHOLDS = {
    "svt": _SPEEDS,
    "bmat": np.r_[0.2:3.95:0.1, 4:20.1:0.5].round(1),  # the paper stops at 4, which is low for a quiet baseline
    "chen-walton": np.r_[0.25:10:0.25, 10:31:1],
    "dizco": _SPEEDS,
}


@dataclass(frozen=True)
class Fit:
    """Tables by condition, each described in docs/analysis.md."""

    scores: Scores
    thresholds: pl.DataFrame
    sweep: pl.DataFrame


def fit(
    study: Study,
    methods: Iterable[str] | Mapping[str, Mapping[str, Any]] = METHODS,
    *,
    thresholds: ArrayLike | None = None,
    min_overlap: float = 0.5,
) -> Fit:
    """Redo the paper's comparison, in each condition apart.

    Each participant is scored with the threshold that suits the others best, or for the tree by five-fold validation.

    Args:
        methods: Names, or settings by name.
        thresholds: Those to try, in place of each method's own range.
    """
    study.require_labels()
    found: dict[str, dict[Block, Floats]] = {}
    chosen, sweeps = [], []
    for method, settings in with_settings(methods).items():
        if method == "tree":
            found[method] = _trees(study, settings)
            continue
        if settings.keys() & {"threshold", "preset"}:
            raise HeadwiseError(f"{method}'s threshold is what is fitted, so it cannot be set")
        tried = THRESHOLDS[method] if thresholds is None else np.unique(np.asarray(thresholds, dtype=float))
        if not len(tried):
            raise HeadwiseError("there are no thresholds to try")
        found[method] = {}
        for condition, kappas in sweep(study, method, tried, settings).items():
            people, held_out = study.by_participant(condition), leave_one_out(kappas, tried)
            found[method] |= _with_own_thresholds(study, method, settings, zip(people.values(), held_out, strict=True))
            row, summary = {"condition": condition, "method": method}, _threshold_summary(kappas, tried, held_out)
            chosen.append(row | summary)
            sweeps += [
                row | {"participant": participant, "threshold": threshold, "kappa": kappa}
                for (participant, threshold), kappa in zip(product(people, tried), kappas.flat, strict=True)
            ]
            if len(tried) > 1 and summary["best"] in (tried[0], tried[-1]):
                message = f"{method}'s best threshold for {condition} is at the end of those tried: widen them"
                warnings.warn(message, StudyWarning, stacklevel=2)
    return Fit(score_found(study, found, min_overlap), pl.DataFrame(chosen), pl.DataFrame(sweeps))


def _with_own_thresholds(
    study: Study, method: str, settings: Mapping[str, Any], people: Iterable[tuple[list[Block], float]]
) -> dict[Block, Floats]:
    """Each participant's movements at their threshold. One whose threshold is NaN is left out."""
    return {
        block: study.detect(block.session, method, {**settings, "threshold": threshold})
        for blocks, threshold in people
        if np.isfinite(threshold)
        for block in blocks
    }


def sweep(study: Study, method: str, thresholds: Floats, settings: Mapping[str, Any]) -> dict[str, Floats]:
    """For each condition, kappa with the raters: a row for each participant, and a column for each threshold."""
    people = {condition: study.by_participant(condition).values() for condition in study.conditions}
    columns: dict[str, list[list[float]]] = {condition: [] for condition in people}
    for threshold in tqdm(thresholds.tolist(), method, unit="threshold", leave=False, disable=None):
        found = study.detect_all(method, {**settings, "threshold": threshold})
        for condition, theirs in people.items():
            columns[condition].append([mean_kappa(against_raters(blocks, found)) for blocks in theirs])
    return {condition: np.array(kappas).T for condition, kappas in columns.items()}


def _best(kappas: Floats, thresholds: Floats) -> tuple[float, float]:
    """The threshold with the highest mean kappa, the lowest of any that tie, and that kappa."""
    means = np.array([mean_and_error(column)[0] for column in kappas.T])
    if np.isnan(means).all():
        return np.nan, np.nan
    return float(thresholds[np.nanargmax(means)]), float(np.nanmax(means))


def leave_one_out(kappas: Floats, thresholds: Floats) -> list[float]:
    """For each participant, the best threshold for all the others: NaN if there are none."""
    return [_best(np.delete(kappas, row, axis=0), thresholds)[0] for row in range(len(kappas))]


def _threshold_summary(kappas: Floats, tried: Floats, held_out: list[float]) -> dict[str, float]:
    names = ("threshold", "threshold_se", "best", "best_kappa")
    return dict(zip(names, (*mean_and_error(held_out), *_best(kappas, tried)), strict=True))


def _trees(study: Study, settings: Mapping[str, Any]) -> dict[Block, Floats]:
    found: dict[Block, Floats] = {}
    for condition in study.conditions:
        for participant, blocks in study.by_participant(condition).items():
            try:
                found |= tree.held_out_movements(study, blocks, settings)
            except tree.TooFewExamples as error:
                warnings.warn(f"no tree for {participant} in {condition}: {error}", StudyWarning, stacklevel=3)
    return found
