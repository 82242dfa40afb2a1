"""Labelled recordings, with each row's class, participant and trial."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from headwise import batch
from headwise.analysis.labels import Labels, find_labels
from headwise.errors import HeadwiseError
from headwise.outputs import StrPath
from headwise.reading import quality
from headwise.reading.loading import load as load_file
from headwise.reading.timing import GAP, SETBACK
from headwise.recording import Floats, Recording
from headwise.training.labels import GAZE, GESTURE, STILL, UNLABELLED, Classes, Vocabulary, agreed, from_events, texts
from headwise.training.work import Work

Indices = NDArray[np.int64]
Source = StrPath | Recording | tuple[Recording, pl.DataFrame]
UNNAMED = "unnamed"
FEWEST_TRIALS = 5
STAND_IN_TRIAL = 10.0  # seconds
GESTURE_EDGE = 0.15  # seconds by which the core and a rater may differ on where a movement starts or ends


class Take(NamedTuple):
    """One person's rows of one recording, on a clock that never goes back."""

    recording: Recording
    participant: str
    classes: Classes
    start: float  # of the whole recording, from which onsets count


@dataclass(eq=False)
class Dataset:
    """Takes laid end to end. `classes`, `time` and `trial` have an entry for every row of them all."""

    takes: list[Take]
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.participants = sorted({take.participant for take in self.takes})
        self.edges = np.cumsum([0, *(len(take.recording) for take in self.takes)])
        self.classes = np.concatenate([take.classes for take in self.takes])
        self.time = np.concatenate([np.maximum.accumulate(take.recording.time) for take in self.takes])
        intervals = np.diff(self.time, prepend=self.time[0])
        self.seconds = np.where((intervals > 0) & (intervals <= GAP), intervals, 0)
        self.trial = np.concatenate(self._trial_starts()).cumsum() - 1
        self.participant_of_trial = np.empty(self.trial[-1] + 1, np.int64)
        for take, rows in self.spans():
            self.participant_of_trial[self.trial[rows]] = self.participants.index(take.participant)

    def spans(self) -> Iterator[tuple[Take, slice]]:
        return zip(self.takes, map(slice, self.edges[:-1], self.edges[1:]), strict=True)

    @cached_property
    def decided(self) -> NDArray[np.bool_]:
        """Where it is known whether a moving head is gesturing. One that was rated still is not, unless next to one."""
        clock, gesture = self.seconds.cumsum(), self.classes == GESTURE
        since = clock - np.maximum.accumulate(np.where(gesture, clock, -np.inf))
        until = np.minimum.accumulate(np.where(gesture, clock, np.inf)[::-1])[::-1] - clock
        beside_gesture = (self.classes == STILL) & (np.minimum(since, until) <= GESTURE_EDGE)
        return np.asarray((self.classes != UNLABELLED) & ~beside_gesture)

    def _trial_starts(self) -> list[NDArray[np.bool_]]:
        """By the `trial` column; without one, or with too few trials to make folds, by time as well."""
        columns = [_filled(take.recording, "trial") for take in self.takes]
        given = [changes(column.rle_id().to_numpy()) for column in columns]
        counts = dict.fromkeys(self.participants, 0)
        for take, column, starts in zip(self.takes, columns, given, strict=True):
            counts[take.participant] += int(starts.sum()) if column[0] else 0
        return [
            starts
            if column[0] and counts[take.participant] >= FEWEST_TRIALS
            else starts | _cuts(self.time[rows], take.classes)
            for (take, rows), column, starts in zip(self.spans(), columns, given, strict=True)
        ]

    def summary(self) -> pl.DataFrame:
        """A row for each participant: trials, gestures, and seconds in all and of each class."""
        person = self.participant_of_trial[self.trial]
        gesture = self.classes == GESTURE
        return pl.DataFrame(
            {
                "participant": self.participants,
                "trials": np.bincount(self.participant_of_trial),
                "gestures": np.bincount(person, gesture & self.changes(gesture)).astype(int),
                "seconds": np.bincount(person, self.seconds),
                "head_gaze": np.bincount(person, self.seconds * (self.classes == GAZE)),
                "head_gesture": np.bincount(person, self.seconds * gesture),
            }
        )

    def changes(self, values: NDArray[np.generic]) -> NDArray[np.bool_]:
        """The rows at which a value changes or a take begins."""
        changed = changes(values)
        changed[self.edges[:-1]] = True
        return changed


def changes(values: NDArray[np.generic]) -> NDArray[np.bool_]:
    return np.concatenate([[True], values[1:] != values[:-1]])


def _cuts(time: Floats, classes: Classes) -> NDArray[np.bool_]:
    """Stand-ins for trials, cut where the label changes so that no short gesture lies on both sides of a fold."""
    began = np.maximum.accumulate(np.where(changes(classes), time, time[0]))
    return changes((began - time[0]) // STAND_IN_TRIAL + (time - began) // STAND_IN_TRIAL)


def _filled(recording: Recording, column: str) -> pl.Series:
    """A column whose empty cells take the value above, as when it is written only where it changes."""
    cells = texts(recording.columns.get(column, np.full(len(recording), "")))
    return cells.replace("", None).forward_fill().backward_fill().fill_null("")


def load(
    sources: Source | Iterable[Source],
    *,
    layout: StrPath | None = None,
    rater: str | None = None,
    participant: str = "column",
    gesture: Collection[str] = (),
    gaze: Collection[str] = (),
    ignore: Collection[str] = (),
    check: bool = True,
    jobs: int | None = None,
    progress: bool = False,
) -> Dataset:
    """Read labelled recordings.

    Args:
        sources: Files, folders, recordings with a `label` column, or pairs of a recording and its events.
        rater: Whose events to use. By default, whatever the `label` column and all raters agree on.
        participant: What tells people apart: "column" (or failing that, sub-NAME in the path), "file" or "folder".
        gesture: More labels that mean Head Gesture; `gaze` and `ignore` likewise.
        check: Whether to refuse a file whose data contradicts its layout's signs or frames.
    """
    if participant not in ("column", "file", "folder"):
        raise HeadwiseError(f"participant must be column, file or folder, not {participant!r}")
    vocabulary = Vocabulary(gesture, gaze, ignore)

    def takes_of(source: Source) -> tuple[list[Take], list[str]]:
        recording, raters, notes = _open(source, layout, rater, check)
        classes = _classes(recording, raters, vocabulary, use_column=rater is None)
        if (classes == UNLABELLED).all():
            whose = f" by {rater}" if rater else ""
            return [], [f"{recording.name} was left out: nothing in it is labelled{whose}"]
        if recording.gaze is None:
            raise HeadwiseError(f"{recording.name} has no gaze, without which no class can be learned")
        return list(_split(recording, classes, participant)), [f"{recording.name}: {note}" for note in notes]

    found = Work(jobs, progress).map(takes_of, _listed(sources), "Reading")
    takes = [take for takes, _ in found for take in takes]
    if not takes:
        raise HeadwiseError(
            f"nothing is labelled head_gaze or head_gesture{f' by {rater}' if rater else ''}. "
            "Give the recordings a label column, or mark them with `headwise label`"
        )
    notes = [note for _, notes in found for note in notes]
    takes = _without_copies(takes, notes)
    return Dataset(takes if participant == "column" else _shortened(takes), notes)


def _without_copies(takes: list[Take], notes: list[str]) -> list[Take]:
    """A copy in one fold would give away the answers to its original in another."""
    firsts: dict[bytes, Take] = {}
    for take in takes:
        first = firsts.setdefault(hashlib.sha256(take.recording.head.tobytes() + take.classes.tobytes()).digest(), take)
        if first is not take:
            notes.append(f"{take.recording.name} repeats samples of {first.recording.name}, which are used once")
    return list(firsts.values())


def _shortened(takes: list[Take]) -> list[Take]:
    """Names people by their paths below the folder that they share, which a report's readers need not learn."""
    shared = len(set.intersection(*(set(Path(take.participant).parents) for take in takes)))
    return [take._replace(participant="/".join(Path(take.participant).parts[shared:])) for take in takes]


def _listed(sources: Source | Iterable[Source]) -> list[Source]:
    """Files in a fixed order, so that the model does not depend on how a shell sorts them."""

    def is_pair(it: object) -> bool:
        return isinstance(it, tuple) and [type(part) for part in it] == [Recording, pl.DataFrame]

    many = isinstance(sources, Iterable) and not isinstance(sources, str | pl.DataFrame) and not is_pair(sources)
    items: list[Source] = list(sources) if many else [sources]  # type: ignore[arg-type, list-item]
    for item in items:
        if not (isinstance(item, str | PathLike | Recording) or is_pair(item)):
            raise HeadwiseError(f"cannot train on {type(item).__name__}: give paths, or what headwise.read returns")
    files = batch.find(item for item in items if isinstance(item, str | PathLike))
    return [*sorted(files), *(item for item in items if not isinstance(item, str | PathLike))]


def _open(
    source: Source, layout: StrPath | None, rater: str | None, check: bool
) -> tuple[Recording, dict[str, Labels], list[str]]:
    if isinstance(source, Recording):
        return source, {}, []
    if isinstance(source, tuple):
        return source[0], {"given": Labels(source[1])}, []
    reading = load_file(source, layout)
    quality.check(reading, strict=check)
    raters = {name: labels for name, labels in find_labels(source).items() if rater in (None, name)}
    return reading.recording, raters, reading.warnings


def _classes(recording: Recording, raters: dict[str, Labels], vocabulary: Vocabulary, use_column: bool) -> Classes:
    opinions = [np.full(len(recording), UNLABELLED, np.int8)]
    if use_column and "label" in recording.columns:
        opinions.append(vocabulary.classes(recording.columns["label"], recording.name))
    for name, labels in raters.items():
        opinions.append(from_events(recording, labels, vocabulary, f"{recording.name}, rater {name}"))
    return agreed(opinions)


def _split(recording: Recording, classes: Classes, participant: str) -> Iterator[Take]:
    path = Path(recording.name).resolve()
    subjects = re.findall(r"(?:^|[/\\_])(sub-[A-Za-z0-9]+)", recording.name)
    if participant == "column":
        people = _filled(recording, "participant").replace("", subjects[-1] if subjects else UNNAMED)
    else:
        people = pl.repeat(str(path if participant == "file" else path.parent), len(recording), eager=True)
    for person in people.unique(maintain_order=True):
        own = np.flatnonzero((people == person).to_numpy() & np.isfinite(recording.time))
        for rows in np.split(own, np.flatnonzero(np.diff(recording.time[own]) <= -SETBACK) + 1):
            if len(rows):
                yield Take(recording[rows], person, classes[rows], recording.start)
