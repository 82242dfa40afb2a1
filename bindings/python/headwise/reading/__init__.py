"""Reads the logs that labs have, by layouts that say which column holds what."""

import warnings
from collections.abc import Collection
from typing import Any

from headwise.recording import Recording

__all__ = ["ReadingWarning", "read"]


class ReadingWarning(UserWarning):
    """A file was read, but something about it deserves a look."""


def read(source: Any, layout: Any = None, *, eye: Any = None, keep: Collection[str] = ()) -> Recording:
    """Read a recording.

    Args:
        source: A path (CSV or TSV, gzipped or not, Parquet, XDF or BIDS motion), or a polars or pandas data frame.
        layout: The name of a built-in layout, or the path of a TOML one. By default the header decides.
        eye: A second path or data frame, where gaze was saved apart from the head, on the same clock.
        keep: More columns to carry along as text in `Recording.columns`.
    """
    from headwise.reading.sources import load

    reading = load(source, layout, eye=eye, keep=keep)
    for warning in reading.warnings:
        warnings.warn(f"{reading.recording.name}: {warning}", ReadingWarning, stacklevel=2)
    return reading.recording
