"""Fits the shipped model to its corpus."""

from collections.abc import Iterable

import numpy as np
import xgboost
from numpy.typing import NDArray

from headwise.extraction import extract
from headwise.features import MOVEMENT_FEATURES
from headwise.forest import Forest
from headwise.model import Model, Thresholds
from headwise.recording import Floats, Recording

EVERY = 14  # steps; many recordings thinly teach more than a few densely
TREES = 200
SETTINGS = {
    "objective": "binary:logistic",
    "grow_policy": "lossguide",
    "max_depth": 10,
    "max_leaves": 48,
    "eta": 0.15,
    "max_bin": 64,
    "colsample_bynode": 0.3,
    "min_child_weight": 20,
    "reg_lambda": 20,
}
THRESHOLDS = Thresholds(enter_margin=0.35, enter_evidence=0.095, leave_margin=-2.0, leave_evidence=0.15)


def fit(recordings: Iterable[Recording]) -> Model:
    rows, gesture, weights = map(np.concatenate, zip(*map(_examples, recordings), strict=True))
    matrix = xgboost.QuantileDMatrix(rows, gesture, weight=weights, max_bin=64)
    return Model(MOVEMENT_FEATURES, Forest.from_xgboost(xgboost.train(SETTINGS, matrix, TREES)), THRESHOLDS, stride=2)


def _examples(recording: Recording) -> tuple[NDArray[np.float32], NDArray[np.bool_], Floats]:
    steps = extract(recording, MOVEMENT_FEATURES, every=EVERY, moving_only=True)
    if "label" not in recording.columns:  # real viewing, untouched: scarce, and the only sure picture of Head-Gaze
        return steps.values, np.zeros(len(steps.time), bool), np.full(len(steps.time), 12.0)
    time, gesture = recording.time, recording.columns["label"] == "head_gesture"
    rows = np.searchsorted(time, steps.time).clip(max=len(time) - 1)
    since_start = (time - np.maximum.accumulate(np.where(gesture, -9, time)))[rows]
    since_end = (time - np.maximum.accumulate(np.where(gesture, time, -9)))[rows]
    # A gesture's start decides how it feels, so it counts for more; but not its first instants, which the eye has
    # yet to show. The moments after its end are neither class.
    emphasis = 1 + 2 * np.exp(-since_start / 0.4) - 2.5 * np.exp(-since_start / 0.1)
    # With no history, the tail of a gaze shift looks just like a gesture, and is far the likelier.
    emphasis *= np.minimum(steps.step / 125, 1) ** 2
    weights = np.where(gesture[rows], emphasis, since_end > 0.22)
    return steps.values[weights > 0], gesture[rows][weights > 0], weights[weights > 0]
