"""Splits a recording where a column such as participant or trial changes."""

import re

from headwise._runs import texts_and_starts
from headwise.recording import Recording


def run_starts(recording: Recording, column: str) -> tuple[list[str], list[int]]:
    """Each run's value as text, which is empty if the value or the column is missing, and its first row."""
    cells = recording.columns.get(column)
    if cells is None or not len(cells):
        return [""], [0]
    return texts_and_starts(cells)


def runs(recording: Recording, column: str) -> list[tuple[str, slice]]:
    """Each stretch of rows that share a value, with the value as `run_starts` gives it."""
    return _with_rows(*run_starts(recording, column), len(recording))


def _with_rows(texts: list[str], starts: list[int], end: int) -> list[tuple[str, slice]]:
    return list(zip(texts, map(slice, starts, [*starts[1:], end]), strict=True))


def filled_runs(recording: Recording, column: str) -> list[tuple[str, slice]]:
    """As `runs`, except that rows with no value belong to the one named last, or else first."""
    names: list[str] = []
    starts: list[int] = []
    for name, start in zip(*run_starts(recording, column), strict=True):
        if name and [name] != names[-1:]:
            starts.append(start if names else 0)
            names.append(name)
    return _with_rows(names or [""], starts or [0], len(recording))


def participants(recording: Recording) -> list[tuple[str, slice]]:
    return filled_runs(recording, "participant")


def subject(recording: Recording) -> str:
    """The last sub-NAME in the recording's path, as BIDS names people; empty if there is none."""
    found = re.findall(r"(?:^|[/\\_])(sub-[A-Za-z0-9]+)", recording.name)
    return found[-1] if found else ""


def trials(recording: Recording) -> list[tuple[str, slice]]:
    """Rows with an empty `trial` lie between trials."""
    return [(name, rows) for name, rows in runs(recording, "trial") if name]
