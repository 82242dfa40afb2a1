"""Features for training, read from the same loop that classifies."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from headwise.classification import Classifier
from headwise.features import encode
from headwise.model import Model
from headwise.recording import Floats, Recording


class Steps(NamedTuple):
    """A row for each 125 Hz step."""

    time: Floats
    step: NDArray[np.int32]  # counts from 0 in each segment; a feature dated before that is NaN
    moving: NDArray[np.bool_]
    usable: NDArray[np.bool_]  # the eye
    values: NDArray[np.float32]  # a column for each feature


def extract(
    recording: Recording,
    features: Sequence[str],
    *,
    window: int = 64,
    every: int = 1,
    moving_only: bool = False,
    eye_lag: float | None = None,
) -> Steps:
    """Compute features at every `every`th step; with `moving_only`, only where a model would be asked."""
    # The longest stride that reaches every step wanted, since the core then holds the least history.
    stride = math.gcd(4, every, *(encode(name)[1] for name in features))
    classifier = Classifier(model=Model(tuple(features), window=window, stride=stride), eye_lag=eye_lag)
    facts, values = classifier._extract(recording, every, moving_only)
    return Steps(facts["time"], facts["index"], facts["moving"] != 0, facts["usable"] != 0, values)
