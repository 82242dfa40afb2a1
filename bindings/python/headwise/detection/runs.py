"""Splits a recording where a column such as participant or trial changes."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headwise._detectors import changes
from headwise.recording import Recording

MISSING = {"nan", "NaN", "n/a", "N/A", "NA", "<NA>"}


def run_starts(recording: Recording, column: str) -> tuple[list[str], list[int]]:
    """Each run's value as text, which is empty if the value or the column is missing, and its first row."""
    cells = recording.columns.get(column)
    if cells is None or not len(cells):
        return [""], [0]
    rows = [0, *_changes(cells)]
    values = cells[rows].tolist()
    texts, starts = [_text(values[0])], [0]
    for value, row in zip(values, rows, strict=True):
        text = value if type(value) is str and value not in MISSING else _text(value)  # most cells need no call
        if text != texts[-1]:  # missing values need not equal each other
            texts.append(text)
            starts.append(row)
    return texts, starts


def runs(recording: Recording, column: str) -> list[tuple[str, slice]]:
    """Each stretch of rows that share a value, with the value as `run_starts` gives it."""
    texts, starts = run_starts(recording, column)
    return list(zip(texts, map(slice, starts, [*starts[1:], len(recording)]), strict=True))


def _changes(cells: NDArray[Any]) -> list[int]:
    if cells.dtype == object:
        return changes(np.ascontiguousarray(cells))
    known = cells == cells
    return list((np.flatnonzero((cells[1:] != cells[:-1]) & (known[1:] | known[:-1])) + 1).tolist())


def _text(cell: object) -> str:
    text = str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
    return "" if cell is None or text in MISSING else text


def participants(recording: Recording) -> list[tuple[str, slice]]:
    """As `runs`, except that rows which name nobody belong to whoever was named last, or else first."""
    named: list[tuple[str, int]] = []
    for name, rows in runs(recording, "participant"):
        if name and (not named or named[-1][0] != name):
            named.append((name, rows.start if named else 0))
    bounds = pairwise([*(start for _, start in named), len(recording)])
    return [(name, slice(*rows)) for (name, _), rows in zip(named, bounds, strict=True)] or [("", slice(0, None))]


def trials(recording: Recording) -> list[tuple[str, slice]]:
    """Rows with an empty `trial` lie between trials."""
    return [(name, rows) for name, rows in runs(recording, "trial") if name]
