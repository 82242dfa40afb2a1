"""Writes results: whole or not at all, never over an input, and with users' text kept as text."""

import gzip
import json
import os
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import headwise
from headwise.errors import HeadwiseError
from headwise.recording import Floats, Recording

if TYPE_CHECKING:
    import polars as pl

StrPath = str | os.PathLike[str]
SIDECAR_VERSION = 1
# What a spreadsheet would run as a formula, less plain numbers. An apostrophe in front keeps it text.
FORMULA = r"^'*\s*[=+\-@]|^'*[\t\r]"
NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
TABLE_ENDINGS = (".tsv", ".csv", ".txt", ".tsv.gz", ".csv.gz", ".txt.gz", ".parquet")
PAGE_ENDINGS = (".html", ".htm")

EVENT_COLUMNS = {
    "onset": ("Start, from the recording's first sample", "s"),
    "duration": ("Length of the movement", "s"),
    "trial_type": ("Kind of movement", None),
    "amplitude": ("Size of the head's turn", "deg"),
    "peak_velocity": ("Highest speed of the head", "deg/s"),
    "start_azimuth": ("Heading at the start, positive to the right", "deg"),
    "start_elevation": ("Elevation at the start, positive upwards", "deg"),
    "end_azimuth": ("Heading at the end, positive to the right", "deg"),
    "end_elevation": ("Elevation at the end, positive upwards", "deg"),
    "p_gesture": ("Probability that the movement is a Head Gesture", None),
    "source_time": ("Start, on the recording's own clock", "s"),
}


@contextmanager
def atomic(path: StrPath) -> Iterator[Path]:
    """Yields a temporary path to write to, which replaces `path` only if the block succeeds."""
    _refuse_dash(path)
    if Path(path).is_dir():
        raise HeadwiseError(f"{path} is a folder, so a file cannot be written there")
    if _is_device(path):
        yield Path(path)
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{secrets.token_hex(4)}.{target.name[-100:]}")
    try:
        yield temporary
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def _is_device(path: StrPath) -> bool:
    """A pipe, or the like of /dev/stdout even when that leads to a file, is written to and never replaced."""
    return Path(path).exists() and (not Path(path).is_file() or Path(path).parent in (Path("/dev"), Path("/dev/fd")))


def write_text(path: StrPath, *texts: str) -> None:
    with atomic(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(texts)


def _identity(path: StrPath) -> object:
    """The same for all names of one file, whether they differ by links or by letter case."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.normcase(Path(path).resolve())
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(Path(path).resolve())


def check_targets(targets: Iterable[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """Refuse, before any work is done, outputs that would replace an input or each other."""
    taken = {_identity(path): "is also an input" for path in inputs if path}
    for target in filter(None, targets):
        _refuse_dash(target)
        if (identity := _identity(target)) in taken:
            raise HeadwiseError(f"{target} {taken[identity]}. Choose another name for the output")
        taken[identity] = "would be written twice"


def _refuse_dash(path: StrPath) -> None:
    if Path(path).parts[:1] == ("-",):
        raise HeadwiseError("- does not stand for standard output here. Name a file, such as /dev/stdout")


def names_a_file(path: StrPath) -> bool:
    """Whether a name that was given for a folder was meant for a file."""
    endings = (*TABLE_ENDINGS, *PAGE_ENDINGS, ".pdf", ".xlsx", ".xls", ".json")
    return not Path(path).is_dir() and (Path(path).exists() or Path(path).name.lower().endswith(endings))


def check_endings(*, tables: Iterable[StrPath | None] = (), pages: Iterable[StrPath | None] = ()) -> None:
    """Refuse names that promise another format than the one that would be written."""
    for paths, endings in ((tables, TABLE_ENDINGS), (pages, PAGE_ENDINGS)):
        for path in map(Path, filter(None, paths)):
            if path.suffix and not path.name.lower().endswith(endings) and not _is_device(path):
                raise HeadwiseError(f"{path} cannot be written as {path.suffix}. End its name in {', '.join(endings)}")


def sidecar_path(path: StrPath) -> Path:
    name = Path(path).name.removesuffix(".gz")
    return Path(path).with_name(name + ".json" if name.lower().endswith(".json") else Path(name).stem + ".json")


def check_sidecar(events: StrPath) -> None:
    """Refuse an events file whose sidecar would replace some other JSON, such as a recorder's settings."""
    sidecar = sidecar_path(events)
    if sidecar.is_file() and not {b'"headwise"', b'"onset"'} <= set(re.findall(rb'"\w+"', sidecar.read_bytes())):
        raise HeadwiseError(f"the sidecar of {events} would replace {sidecar}. Choose another name for the output")


def defuse(frame: "pl.DataFrame") -> "pl.DataFrame":
    """A frame whose text a spreadsheet will not run, with missing values all null."""
    import polars as pl

    def safe(cells: pl.Series) -> pl.Series:
        words = cells.unique().cast(pl.String)
        risky = words.filter(words.str.contains(FORMULA) & ~words.str.contains(NUMBER) | (words == "")).to_list()
        if not risky:
            return cells
        return cells.cast(pl.String).replace(risky, ["'" + word if word else None for word in risky])

    texts = frame.select(pl.selectors.string(include_categorical=True) | pl.selectors.enum())
    frame = frame.with_columns(*map(safe, texts), pl.selectors.float().fill_nan(None))
    return frame.rename(dict(zip(frame.columns, safe(pl.Series(frame.columns, dtype=pl.String)), strict=True)))


def restore(word: str) -> str:
    """Text as it was before `defuse`."""
    return word[1:] if word.startswith("'") and word.lstrip("'").lstrip(" ")[:1] in tuple("=+-@\t\r") else word


def write_table(path: StrPath, frame: "pl.DataFrame", *, decimals: int | None = None, tabs: bool = False) -> None:
    """Write CSV, or by the path's ending TSV (with BIDS's n/a), Parquet or gzip."""
    name = Path(path).name.lower()
    with atomic(path) as temporary:
        if name.endswith(".parquet"):
            frame.write_parquet(temporary)
            return
        ending = Path(name.removesuffix(".gz")).suffix
        tabs = ending == ".tsv" or (tabs and ending != ".csv")
        with gzip.open(temporary, "wb", 4) if name.endswith(".gz") else temporary.open("wb") as file:
            for start in range(0, max(len(frame), 1), 2**18):
                text = defuse(frame.slice(start, 2**18)).write_csv(
                    include_header=not start,
                    separator="\t" if tabs else ",",
                    null_value="n/a" if tabs else "",
                    float_precision=decimals,
                )
                file.write(text.encode())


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
        columns[name] = pl.Series(others.tolist(), strict=False) if others.dtype == object else others
    return pl.DataFrame(columns)


def write_recording(path: StrPath, recording: Recording, *, decimals: int | None = None) -> None:
    """Write our own CSV. By default every number reads back exactly."""
    write_table(path, recording_frame(recording), decimals=decimals)


def write_events(path: StrPath, events: "pl.DataFrame", settings: Mapping[str, Any] | None = None) -> None:
    """Write a BIDS events file, and beside it a JSON sidecar with the version and `settings`."""
    import polars as pl

    sidecar: dict[str, Any] = {"headwise": {"format": SIDECAR_VERSION, "version": headwise.__version__}}
    sidecar["headwise"] |= settings or {}
    for name, (description, unit) in EVENT_COLUMNS.items():
        if name in events.columns:
            sidecar[name] = {"Description": description} | ({"Units": unit} if unit else {})
    check_sidecar(path)
    text = json.dumps(sidecar, indent=2, default=str) + "\n"
    write_table(path, events.with_columns(pl.selectors.float().cast(pl.Float64).round(6)), tabs=True)
    if not _is_device(path):
        write_text(sidecar_path(path), text)


def read_events(path: StrPath) -> "pl.DataFrame":
    """Read an events file, ours or one that a person has edited. It needs `onset` and `duration`, in seconds."""
    from headwise.reading.events import read_events

    return read_events(Path(path))


def read_settings(path: StrPath) -> dict[str, Any]:
    """The settings in the sidecar of an events file; none if it has no sidecar of ours."""
    sidecar = sidecar_path(path)
    if not sidecar.is_file():
        return {}
    try:
        return dict(json.loads(sidecar.read_bytes()).get("headwise", {}))
    except (ValueError, TypeError, AttributeError) as error:
        raise HeadwiseError(f"{sidecar} is not a JSON sidecar: {error}") from None
