"""Opens a file or a data frame, and finds the layout to read it by."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from headwise.errors import HeadwiseError
from headwise.reading import limits
from headwise.reading.convert import Conversion
from headwise.reading.layout import ANNOTATIONS, Layout, built_in
from headwise.reading.table import FrameTable, Table
from headwise.reading.text import TextTable
from headwise.recording import Recording


class UnknownLayoutError(HeadwiseError):
    """No built-in layout fits a table."""


@dataclass
class Reading:
    """A recording, with what was understood and left out in reading it."""

    recording: Recording
    layout: Layout
    skipped: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def load(source: Any, layout: Any = None, *, eye: Any = None, keep: Collection[str] = ()) -> Reading:
    """Read a source as `read` does, without judging whether its data can be used."""
    chosen = None if layout is None else Layout.load(layout)
    candidates = [chosen] if chosen else list(built_in().values())
    try:
        table = open_table(source, lambda names: any(it.fits(names) for it in candidates))
        eye_table = None if eye is None else open_table(eye)
        return apply(_fitted(chosen or _recognise(table), table, eye_table, keep), table, eye_table)
    except pl.exceptions.PolarsError as error:
        name = source if isinstance(source, str | os.PathLike) else "the data frame"
        raise HeadwiseError(f"{name} cannot be read: {str(error).splitlines()[0]}") from None


def apply(layout: Layout, table: Table, eye_table: Table | None = None, rows: int | None = None) -> Reading:
    conversion = Conversion(layout)
    with np.errstate(all="ignore"):  # lost samples are NaN on purpose
        recording = conversion.run(table, eye_table, rows)
    skipped = table.skipped + eye_table.skipped if eye_table else table.skipped
    return Reading(recording, layout, dict(skipped), conversion.warnings)


def open_table(source: Any, known: Callable[[list[str]], bool] = lambda names: False) -> Table:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return FrameTable("data frame", source)
    if not isinstance(source, str | os.PathLike):
        if not (isinstance(source, Mapping) or hasattr(source, "columns")):
            raise HeadwiseError(f"a recording is read from a path or a data frame, not from {type(source).__name__}")
        return FrameTable("data frame", pl.DataFrame(source))
    path = Path(source)
    if not path.is_file():
        raise HeadwiseError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    limits.check_size(str(path), size=path.stat().st_size)
    if path.suffix.lower() in (".parquet", ".pq"):
        return FrameTable(str(path), pl.scan_parquet(path.resolve(), glob=False))
    return TextTable(path, known)


def is_recording(path: Path, layouts: Collection[Layout] = ()) -> bool:
    """Whether a file is there and has the header of a built-in layout, or of one of `layouts`."""

    def known(names: list[str]) -> bool:
        return any(layout.fits(names) for layout in (*layouts, *built_in().values()))

    try:
        return path.is_file() and (".xdf" in path.name.lower()[-7:] or known(open_table(path, known).names))
    except (HeadwiseError, pl.exceptions.PolarsError):
        return False


def _recognise(table: Table) -> Layout:
    for layout in built_in().values():
        if layout.fits(table.names):
            return layout
    shown = ", ".join(name[:30] for name in table.names[:8]) + (", ..." if table.names[8:] else "")
    raise UnknownLayoutError(
        f"{table.name}: no built-in layout has these columns ({shown}). "
        f'Draft one with: headwise inspect "{table.name}" --write-layout my.toml, then pass --layout my.toml'
    )


def _fitted(layout: Layout, table: Table, eye_table: Table | None, keep: Collection[str]) -> Layout:
    """The layout as it applies to these tables. All that a user's layout names must be there."""
    if layout in built_in().values():
        gaze = layout.within((eye_table or table).names).gaze
        layout = replace(layout.within(table.names), gaze=gaze)
    if eye_table and not layout.gaze:
        raise UnknownLayoutError(
            f"{eye_table.name} has no gaze that the layout {layout.name} knows. "
            f'Draft one with: headwise inspect "{table.name}" --eye "{eye_table.name}" --write-layout my.toml'
        )
    ours = {name: name for name in ANNOTATIONS if table.has(name)}
    return replace(layout, columns=ours | layout.columns | {name: name for name in keep})
