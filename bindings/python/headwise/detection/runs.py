"""Splits a recording where a column such as participant or trial changes."""

from itertools import pairwise

import numpy as np

from headwise._detectors import changes
from headwise.recording import Recording

MISSING = {"nan", "NaN", "n/a", "N/A", "NA", "<NA>"}


def runs(recording: Recording, column: str) -> list[tuple[str, slice]]:
    """Each stretch of rows that share a value, with the value as text: empty if it is missing, or the column is."""
    cells = recording.columns.get(column)
    if cells is None or not len(cells):
        return [("", slice(0, len(recording)))]
    if cells.dtype == object:
        starts = changes(np.ascontiguousarray(cells))
    else:
        known = cells == cells
        starts = (np.flatnonzero((cells[1:] != cells[:-1]) & (known[1:] | known[:-1])) + 1).tolist()
    found: list[tuple[str, slice]] = []
    for text, (start, stop) in zip(
        map(_text, cells[[0, *starts]].tolist()), pairwise([0, *starts, len(cells)]), strict=True
    ):
        if found and found[-1][0] == text:  # missing values need not equal each other
            start = found.pop()[1].start
        found.append((text, slice(start, stop)))
    return found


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
