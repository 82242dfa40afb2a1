"""Opens a file or a data frame, and finds the layout to read it by."""

import itertools
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from headwise.errors import HeadwiseError
from headwise.reading import bids, limits
from headwise.reading.layout import ANNOTATIONS, PER_SECOND, Layout, built_in
from headwise.reading.source import Reading, Source
from headwise.reading.table import FrameTable, Table
from headwise.reading.text import TextTable
from headwise.reading.time_checks import on_one_clock

XDF_ENDINGS = (".xdf", ".xdfz", ".xdf.gz")


def load(
    source: Any,
    layout: Any = None,
    *,
    eye: Any = None,
    keep: Collection[str] = (),
    dejitter: bool = False,
    draft: bool = False,
    head_only: bool = False,
) -> Reading:
    """Read as `read` does, without judging the data.

    Args:
        draft: Guess a layout where none fits.
        head_only: Gaze and position may be left unread, which takes half the time.
    """
    with _polars_errors(source):
        opened = _open(source, None if layout is None else Layout.load(layout), eye, dejitter)
        table, eye_table, found = opened.table, opened.eye_table, opened.layout
        if draft and layout is None and not (found and found.gaze) and found in (None, *_recognised(opened)):
            found = _drafted(opened)
        if found is None or (eye_table and not found.gaze):
            unknown = eye_table if found and eye_table else table
            unknown.select([], unknown.names[:1], rows=1)  # a broken table is the better explanation
            shown = ", ".join(name[:30] for name in unknown.names[:8]) + ", ..." * (len(unknown.names) > 8)
            files = f'"{table.name}"' + (f' --eye "{eye_table.name}"' if eye_table else "")
            remedy = f"Draft one with: headwise inspect {files} --write-layout my.toml, then pass --layout my.toml"
            if not all(isinstance(it, str | os.PathLike | None) for it in (source, eye)):
                remedy = "Name them as in docs/reading.md, or pass a layout (docs/layouts.md)"
            raise HeadwiseError(
                f"{unknown.name}: the columns ({shown}) fit no known layout{_nearest(unknown)}. {remedy}"
            )
        ours = {name: name for name in ANNOTATIONS if table.has(name)}
        found = replace(found, columns=ours | found.columns | {name: name for name in keep})
        if head_only and not opened.guessed:
            found = found.for_head_alone()
        reading = _read_finding_eye_clock(opened, found) if draft and not eye_table else opened.read(found)
        return opened.settle(reading) if opened.guessed else reading


def _read_finding_eye_clock(opened: Source, layout: Layout) -> Reading:
    """Read by the layout or, if its eye's timestamps fit only in another unit or as their own clock, by a draft."""
    reading, gaze = opened.read(layout), layout.gaze
    if not (gaze and gaze.time) or gaze.time.own_clock or on_one_clock(reading.recording):
        return reading
    for own_clock, unit in itertools.product((False, True), [it for it in PER_SECOND if it != "date"]):
        time = replace(gaze.time, unit=unit, own_clock=own_clock)
        with suppress(HeadwiseError):  # as for dates, which are in no such unit
            tried = opened.read(replace(layout, name="draft", gaze=replace(gaze, time=time)))
            if tried.recording.gaze_time is not None and on_one_clock(tried.recording):
                return tried
    return reading


@contextmanager
def _polars_errors(source: Any) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        name = source if isinstance(source, str | os.PathLike) else "the data frame"
        raise HeadwiseError(f"{name} cannot be read: {str(error).partition(chr(10))[0]}") from None


def _open(source: Any, layout: Layout | None, eye: Any, dejitter: bool) -> Source:
    path = _file(source)
    if path and path.name.lower().endswith(XDF_ENDINGS):
        from headwise.reading.xdf import open_xdf

        if eye is not None:
            raise HeadwiseError(f"{path}: an XDF file holds its own gaze, and takes no eye file")
        return open_xdf(path, layout, dejitter)
    if path and (channels := bids.channels_file(path)):
        opened = bids.open_motion(path, channels, layout)
    else:
        candidates = [layout] if layout else built_in().values()
        opened = Source(open_table(source, lambda names: any(it.fits(names) for it in candidates)))
    eye_path, physio = _file(eye), None
    if eye_path and bids.is_physio(eye_path):
        opened.eye_table, physio = bids.open_physio(eye_path)
    elif eye is not None:
        opened.eye_table = open_table(eye)
    if opened.layout is None:
        users = layout is not None and layout not in built_in().values()  # then all that it names must be there
        opened.layout = layout if users else next(_recognised(opened, layout), None)
    if physio and opened.layout and not opened.layout.gaze:
        opened.layout, opened.guessed = replace(opened.layout, gaze=physio), True  # BIDS leaves its signs open
    return opened


def _recognised(opened: Source, named: Layout | None = None) -> Iterator[Layout]:
    """The built-in layouts that fit, each less the optional parts that the tables lack."""
    names, eye_names = opened.table.names, (opened.eye_table or opened.table).names
    for layout in [named] if named else built_in().values():
        if named or layout.fits(names):
            yield replace(layout.within(names), gaze=layout.within(eye_names).gaze)


def _drafted(opened: Source) -> Layout | None:
    """A draft for an unknown log, or for a known one whose gaze has unknown names."""
    from headwise.reading.drafting import draft

    try:
        drafted = draft(opened.table, opened.eye_table)
    except HeadwiseError:
        if opened.layout is None:
            raise
        return opened.layout
    if opened.layout and not drafted.gaze:
        return opened.layout
    opened.guessed = True
    return replace(opened.layout, name=drafted.name, gaze=drafted.gaze) if opened.layout else drafted


def _nearest(table: Table) -> str:
    for layout in built_in().values():
        needed = (layout.time.column, *layout.head.columns)
        if len(missing := [name for name in needed if not table.has(name)]) == 1 and len(needed) > 2:
            return f"; the layout {layout.name} would need {missing[0]} as well"
    return ""


def _file(source: Any) -> Path | None:
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(source)
    if not path.is_file():
        raise HeadwiseError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    limits.check_size(str(path), size=path.stat().st_size)
    return path


def open_table(source: Any, known: Callable[[list[str]], bool] = lambda names: False, *, samples: bool = True) -> Table:
    if path := _file(source):
        if path.suffix.lower() in (".parquet", ".pq"):
            return FrameTable(str(path), pl.scan_parquet(path.resolve(), glob=False))
        return TextTable(path, known, samples=samples)
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return FrameTable("data frame", source)
    if not (isinstance(source, Mapping) or hasattr(source, "columns")):
        raise HeadwiseError(f"a recording is read from a path or a data frame, not from {type(source).__name__}")
    if getattr(getattr(source, "index", None), "name", None):  # pandas, perhaps with time as its index
        source = source.reset_index(drop=source.index.name in source.columns)
    names = source if isinstance(source, Mapping) else source.columns
    return FrameTable("data frame", pl.DataFrame([_series(str(name), source[name]) for name in names]))


def _series(name: str, values: Any) -> pl.Series:
    """A column of any library's frame. This goes through NumPy, since polars would need pyarrow for pandas' text."""
    array = np.asarray(values)
    if array.dtype != object:
        return pl.Series(name, array)
    cells = values.astype(object).where(values.notna(), None) if hasattr(values, "notna") else array
    return pl.Series(name, cells.tolist(), strict=False)


def is_recording(path: Path, layouts: Collection[Layout] = ()) -> bool:
    """Whether a file has the header of a built-in layout, or of one of `layouts`."""

    def known(names: list[str]) -> bool:
        return any(layout.fits(names) for layout in (*layouts, *built_in().values()))

    try:
        with _polars_errors(path):
            by_name = path.name.lower().endswith(XDF_ENDINGS) or bids.channels_file(path)
            return bool(by_name) or known(open_table(path, known).names)
    except HeadwiseError:
        return False
