"""The classifiers that the paper compared with XGBoost. They are only scored: the core does not run them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from headwise.errors import require
from headwise.training.table import Inputs

Margins = Callable[[Inputs], Any]


def _svm(rows: Inputs, gesture: NDArray[np.bool_], seed: int) -> Margins:
    kernel = require("sklearn.metrics.pairwise", "train").rbf_kernel
    varied = np.fmax.reduce(rows) > np.fmin.reduce(rows)
    mean, spread = (measure(rows[:, varied], axis=0, dtype=float) for measure in (np.nanmean, np.nanstd))

    def scaled(rows: Inputs) -> Any:
        """Clipped, since a few saccades would otherwise rule every distance."""
        return np.nan_to_num((rows[:, varied] - mean) / spread).clip(-5, 5).astype(np.float32)

    # Kernels by matrix product are many times faster than libsvm's own.
    known = scaled(rows)
    svm = require("sklearn.svm", "train").SVC(kernel="precomputed").fit(kernel(known), gesture)
    return lambda rows: kernel(scaled(rows), known[svm.support_]) @ svm.dual_coef_[0] + svm.intercept_[0]


def _random_forest(rows: Inputs, gesture: NDArray[np.bool_], seed: int) -> Margins:
    forest = require("sklearn.ensemble", "train").RandomForestClassifier(50, min_samples_leaf=2, random_state=seed)
    forest.fit(rows, gesture)
    return lambda rows: forest.predict_proba(rows)[:, 1] - 0.5


class Rival(NamedTuple):
    """`fit` returns a function that is positive for gestures."""

    fit: Callable[[Inputs, NDArray[np.bool_], int], Margins]
    rows: int  # the most that it learns from


RIVALS = {"svm": Rival(_svm, 4000), "random_forest": Rival(_random_forest, 4000)}
