"""Chooses features as the paper does: one from each cluster of features that are correlated."""

import numpy as np
from numpy.typing import NDArray

from headwise.errors import require
from headwise.training.table import Inputs


def select(values: Inputs, gesture: NDArray[np.bool_], count: int) -> list[int]:
    """The columns of up to `count` features: from each cluster, the one most correlated with the class."""
    hierarchy = require("scipy.cluster.hierarchy", "train")
    varied = np.flatnonzero(np.fmax.reduce(values) > np.fmin.reduce(values))
    if len(varied) <= count:
        return list(varied)
    known = np.column_stack([values[:, varied], gesture]).astype(np.float64)
    known = np.nan_to_num(known - np.nanmean(known, axis=0))
    likeness = np.abs(np.corrcoef(known, rowvar=False))
    distances = 1 - likeness[np.triu_indices(len(varied), 1)]
    clusters = hierarchy.cut_tree(hierarchy.linkage(distances, "average"), count).ravel()
    return sorted(varied[np.where(clusters == cluster, likeness[-1, :-1], -1).argmax()] for cluster in range(count))
