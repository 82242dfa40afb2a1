"""Tables and recordings as CSV, TSV or Parquet."""

import gzip
import io
import math
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from headwise.formulas import defuse
from headwise.outputs.paths import StrPath, atomic
from headwise.recording import Floats, Recording

if TYPE_CHECKING:
    import polars as pl

ROWS_AT_ONCE = 2**18  # so that a long table's text is never all in memory


def write_table(path: StrPath, frame: "pl.DataFrame", *, decimals: int | None = None, tabs: bool = False) -> None:
    """Write CSV, or by the path's ending TSV (with BIDS's n/a), Parquet or gzip.

    Args:
        decimals: To how many numbers are rounded in text. By default they read back exactly.
        tabs: Whether a name that says neither CSV nor TSV means TSV.
    """
    import polars as pl

    name = Path(path).name.lower()
    ending = Path(name.removesuffix(".gz")).suffix
    tabs = ending == ".tsv" or (tabs and ending != ".csv")
    with atomic(path) as temporary:
        if name.endswith(".parquet"):
            frame.write_parquet(temporary)
            return
        with gzip.open(temporary, "wb", 4) if name.endswith(".gz") else temporary.open("wb") as file:
            for start in range(0, max(len(frame), 1), ROWS_AT_ONCE):
                part = pl.DataFrame([_as_written(it, decimals) for it in frame.slice(start, ROWS_AT_ONCE)])
                part.write_csv(
                    text := io.BytesIO(),
                    include_header=not start,
                    separator="\t" if tabs else ",",
                    null_value="n/a" if tabs else "",
                )
                file.write(text.getbuffer())


def _as_written(cells: "pl.Series", decimals: int | None) -> "pl.Series":
    """A column with no text that a spreadsheet would run, and with its missing values all null."""
    import polars as pl

    if cells.dtype.is_float():
        # polars writes a rounded number in half the time that it takes to write a fixed count of decimals.
        numbers = cells.to_numpy() if decimals is None else cells.to_numpy().astype(float).round(decimals)
        cells = pl.Series(cells.name, numbers, nan_to_null=True)
    elif cells.dtype in (pl.String, pl.Categorical, pl.Enum):
        safe = {word: defuse(word) or None for word in cells.unique().to_list() if word is not None}
        if changes := {word: new for word, new in safe.items() if new != word}:
            cells = cells.cast(pl.String).replace(changes)
    return cells.alias(defuse(cells.name))


def recording_frame(recording: Recording) -> "pl.DataFrame":
    """A recording in the columns of our own CSV."""
    import polars as pl

    def on_source_clock(time: Floats) -> pl.Series:
        series = pl.Series(time, nan_to_null=True)
        if not recording.origin:
            return series
        return series.cast(pl.Decimal(38, 9), strict=False) + Decimal(f"{recording.origin:.9f}")

    columns: dict[str, Any] = {"time": on_source_clock(recording.time)}
    for prefix, values in (("head_q", recording.head), ("head_", recording.position), ("gaze_", recording.gaze)):
        if values is not None:
            columns |= {prefix + axis: column for axis, column in zip("xyzw", values.T, strict=False)}
    if recording.gaze_time is not None:
        columns["gaze_time"] = on_source_clock(recording.gaze_time)
    for name, others in recording.columns.items():
        if others.dtype == object:  # where pandas leaves NaN for missing text
            columns[name] = pl.Series(
                [None if isinstance(it, float) and math.isnan(it) else it for it in others.tolist()], strict=False
            )
        else:
            columns[name] = others
    return pl.DataFrame(columns)


def write_recording(path: StrPath, recording: Recording, *, decimals: int | None = None) -> None:
    """Write our own CSV. By default every number reads back exactly."""
    write_table(path, recording_frame(recording), decimals=decimals)
