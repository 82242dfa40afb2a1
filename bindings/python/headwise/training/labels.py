"""Gives each row of a recording its class, from the `label` column and from raters' events."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from headwise.analysis.labels import Labels
from headwise.analysis.spans import inside, require_one_clock, spans_of
from headwise.errors import HeadwiseError
from headwise.recording import Recording
from headwise.runs import run_starts

Classes = NDArray[np.int8]
UNLABELLED, STILL, GAZE, GESTURE = range(4)
_USUAL = {
    UNLABELLED: ("", "n/a", "unknown", "head_movement"),
    STILL: ("still",),
    GAZE: ("head_gaze", "gaze"),
    GESTURE: ("head_gesture", "gesture"),
}


def _plain(word: object) -> str:
    return re.sub(r"(?<=[a-z])[\s_-]+(?=[a-z])", "", str(word).strip().casefold())


class Vocabulary:
    """What each label means. Neither letter case nor what joins its words matters."""

    def __init__(self, gesture: Collection[str] = (), gaze: Collection[str] = (), ignore: Collection[str] = ()) -> None:
        given: dict[str, int] = {}
        for kind, words in ((GESTURE, gesture), (GAZE, gaze), (UNLABELLED, ignore)):
            for word in [words] if isinstance(words, str) else words:
                if given.setdefault(_plain(word), kind) != kind:
                    raise HeadwiseError(f"the label {word!r} was given two meanings")
        self.meanings = {_plain(word): kind for kind, words in _USUAL.items() for word in words} | given

    def classes(self, words: Sequence[str], source: str) -> Classes:
        meanings = {word: self.meanings.get(_plain(word)) for word in sorted(set(words))}
        if strange := [repr(word[:40]) for word, kind in meanings.items() if kind is None]:
            raise HeadwiseError(
                f"{source}: these labels are neither head_gaze, head_gesture nor still: "
                f"{', '.join(strange[:8])}{', ...' * (len(strange) > 8)}. "
                "Say what each means with --gesture, --gaze or --ignore"
            )
        return np.array([meanings[word] for word in words], np.int8)


def from_column(recording: Recording, vocabulary: Vocabulary) -> Classes:
    words, starts = run_starts(recording, "label")
    return np.repeat(vocabulary.classes(words, recording.name), np.diff([*starts, len(recording)]))


def from_events(recording: Recording, labels: Labels, vocabulary: Vocabulary, source: str) -> Classes:
    """What was rated and lies in no event is still. Where events of two classes overlap, neither counts."""
    require_one_clock(recording)
    if "trial_type" not in labels.events.columns:
        raise HeadwiseError(f"{source}: the events have no trial_type, so they name no class")
    time, spans = recording.time - recording.start, spans_of(labels.events)
    kinds = vocabulary.classes(labels.events["trial_type"].cast(pl.String).fill_null("").to_list(), source)
    classes = agreed(np.where(inside(time, spans[kinds == kind]), kind, UNLABELLED) for kind in (STILL, GAZE, GESTURE))
    classes[~inside(time, spans)] = vocabulary.meanings["still"]
    classes[inside(time, spans[kinds == UNLABELLED])] = UNLABELLED
    if labels.rated is not None:
        classes[~inside(time, labels.rated)] = UNLABELLED
    return classes


def agreed(opinions: Iterable[NDArray[Any]]) -> Classes:
    """Each row's class, unless some call it a gesture and some do not. Still does not gainsay Head-Gaze, since a
    rater need mark only the gestures."""
    stacked = np.array(list(opinions), np.int8)
    disputed = (stacked == GESTURE).any(axis=0) & ((stacked == STILL) | (stacked == GAZE)).any(axis=0)
    return np.where(disputed, UNLABELLED, stacked.max(axis=0)).astype(np.int8)
