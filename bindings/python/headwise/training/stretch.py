"""Chooses the stretch of time that the report explains."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from headwise.errors import HeadwiseError
from headwise.outputs import StrPath
from headwise.recording import Floats
from headwise.training.dataset import Dataset, Take, changes
from headwise.training.labels import GESTURE

LONGEST = 120.0  # seconds


class Stretch(NamedTuple):
    """In seconds from the first sample of the take's whole recording."""

    take: Take
    start: float
    stop: float

    def gestures(self) -> Floats:
        """The labelled ones within it, as (start, stop) rows."""
        time = self.take.recording.time - self.take.start
        edges = np.flatnonzero(np.diff(self.take.classes == GESTURE, prepend=False, append=False))
        spans = time[edges.clip(max=len(time) - 1)].reshape(-1, 2).clip(self.start, self.stop)
        return np.asarray(spans[spans[:, 1] > spans[:, 0]])


def choose(dataset: Dataset, wanted: tuple[StrPath, float, float] | None = None) -> Stretch:
    """The stretch of a recording, given by name or path; by default, the ten seconds round a labelled gesture."""
    if wanted is None:
        shown = dataset.classes.max()  # a gesture, unless the recordings have none
        take = next(take for take in dataset.takes if (take.classes == shown).any())
        onsets = take.recording.time[changes(take.classes) & (take.classes == shown)] - take.start
        start = max(float(onsets[len(onsets) // 2]) - 3, 0)
        return Stretch(take, start, start + 10)
    name, start, stop = wanted
    if not 0 < stop - start <= LONGEST:
        raise HeadwiseError(f"the stretch to explain must stop after it starts, and within {LONGEST:g} seconds")
    named = [take for take in dataset.takes if Path(take.recording.name).resolve() == Path(name).resolve()]
    if not named:
        raise HeadwiseError(f"cannot explain {name}: it is not among the labelled recordings")
    found = [
        it for it in named if ((it.recording.time >= it.start + start) & (it.recording.time <= it.start + stop)).any()
    ]
    if len(found) != 1:
        problem = "several people or clocks" if found else "no samples"
        raise HeadwiseError(f"cannot explain {name} from {start:g} to {stop:g} s: it has {problem} there")
    return Stretch(found[0], start, stop)
