"""Runs one analysis on many files, in parallel through joblib. One bad file does not stop the rest."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from headwise import outputs
from headwise.errors import HeadwiseError
from headwise.outputs import StrPath
from headwise.reading import quality
from headwise.reading.layout import Layout
from headwise.reading.loading import is_recording, load
from headwise.reading.merging import SETBACK
from headwise.recording import Recording

ENDINGS = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", ".txt.gz", ".parquet", ".xdf", ".xdfz", ".xdf.gz")
# How our own outputs begin, so that a second run on a folder does not take them for recordings.
OUTPUT_HEADERS: tuple[bytes, ...] = (b"onset\tduration", b"onset,duration", b"time,state,", b"file\tseconds\t")
OUTPUT_HEADERS += (b"condition\tmethod\t", b"condition\tfirst\t", b"file\tparticipant\t")


@dataclass
class Findings:
    """What an analysis gives for one recording. `settings` go to the sidecar, and should name the `method`."""

    events: pl.DataFrame
    settings: Mapping[str, Any]
    samples: pl.DataFrame | None = None
    warnings: Sequence[str] = ()


Analysis = Callable[[Recording], Findings]


@dataclass(frozen=True)
class Job:
    """One input, how to read it, and where its outputs go. `gaze` and `strict` are for `quality.check`."""

    source: Path
    events: Path | None = None
    samples: Path | None = None
    report: Path | None = None
    layout: StrPath | None = None
    eye: Path | None = None
    dejitter: bool = False
    gaze: bool = True
    strict: bool = True


@dataclass
class Outcome:
    job: Job
    events: pl.DataFrame | None = None
    seconds: float | None = None
    skipped: int | None = None
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


def find(paths: Iterable[StrPath]) -> list[Path]:
    """The files named, and the recordings in or below the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        for file in _recordings_in(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _recordings_in(folder: Path) -> list[Path]:
    def wanted(file: Path) -> bool:
        if any(part.startswith(".") for part in file.relative_to(folder).parts):
            return False
        if not (file.name.lower().endswith(ENDINGS) and file.is_file()):
            return False
        try:
            with file.open("rb") as stream:
                return not stream.read(20).startswith(OUTPUT_HEADERS)
        except OSError:
            return True  # so that it is reported with the rest

    files = sorted(filter(wanted, folder.rglob("*")))
    if any(file.name.endswith("_motion.tsv") for file in files) and any("_channels." in file.name for file in files):
        files = [file for file in files if file.name.endswith("_motion.tsv") or ".tsv" not in file.suffixes]
    if not files:
        raise HeadwiseError(f"{folder} holds no recordings ({', '.join(ENDINGS)})")
    return files


def output_names(files: Sequence[Path]) -> list[Path]:
    """A distinct name for each file's outputs: its path below the folder that they share, less its ending."""
    whole = [Path(os.path.normpath(file.absolute())) for file in files]
    try:
        shared = Path(os.path.commonpath([file.parent for file in whole]))
        below = [file.relative_to(shared) for file in whole]
    except ValueError:  # on several drives
        below = [file.relative_to(file.anchor) for file in whole]
    stems = [file.with_name(Path(file.name.removesuffix(".gz")).stem) for file in below]
    counts = Counter(str(stem).casefold() for stem in stems)  # some file systems ignore case
    names, taken = [], set()
    for file, stem in zip(below, stems, strict=True):
        name = stem if counts[str(stem).casefold()] == 1 else file.with_name(file.name.replace(".", "_"))
        while str(name).casefold() in taken:
            name = name.with_name(name.name + "_")
        taken.add(str(name).casefold())
        names.append(name)
    return names


def plan(
    paths: Iterable[StrPath],
    *,
    events: StrPath | None = None,
    samples: StrPath | None = None,
    reports: StrPath | None = None,
    **reading: Any,
) -> list[Job]:
    """A job for each recording among `paths`, with its outputs in the folders given. `reading` is passed to `Job`."""
    files = find(paths)
    for folder in filter(None, (events, samples, reports)):
        if outputs.names_a_file(folder):
            raise HeadwiseError(f"with several recordings, outputs go to a folder, and {folder} names a file")

    def inside(folder: StrPath | None, name: str) -> Path | None:
        return None if folder is None else Path(folder, name)

    return [
        Job(
            file,
            inside(events, f"{name}_events.tsv"),
            inside(samples, f"{name}_samples.csv"),
            inside(reports, f"{name}_report.html"),
            **reading,
        )
        for file, name in zip(files, output_names(files), strict=True)
    ]


def check(jobs: Sequence[Job], inputs: Iterable[StrPath | None] = (), targets: Iterable[StrPath | None] = ()) -> None:
    """Refuse a run with a bad layout, or whose outputs would replace a recording, other `inputs` or each other."""
    written = [*targets, *(path for job in jobs for path in (job.events, job.samples, job.report))]
    sidecars = [outputs.sidecar_path(job.events) for job in jobs if job.events]
    used = [*inputs, *(path for job in jobs for path in (job.source, job.eye, job.layout))]
    outputs.check_targets([*written, *sidecars], used)
    layouts = [Layout.load(layout) for layout in {job.layout for job in jobs} if layout]
    for path in filter(None, written):
        if is_recording(Path(path), layouts):
            raise HeadwiseError(f"{path} is a recording. Choose another name for the output")
    for job in jobs:
        outputs.check_endings(tables=[job.events, job.samples], pages=[job.report])
        if job.events:
            outputs.check_sidecar(job.events)


def _method_of(output: Path) -> str | None:
    if output.suffix == ".html":
        with output.open(encoding="utf-8", errors="replace") as page:
            found = re.search('<meta name="method" content="([^"]*)"', page.read(500))
        return found[1] if found else None
    outputs.check_sidecar(output)
    return outputs.read_settings(output).get("method")


def check_method(paths: Iterable[Path | None], method: str) -> None:
    """Refuse to replace events or reports of another method, since its files get the same names."""
    for path in filter(None, paths):
        if path.is_file() and (earlier := _method_of(path)) and earlier != method:
            raise HeadwiseError(
                f"{path} holds the events of {earlier}, and those of {method} would replace them. "
                "Choose another folder for the output, or remove the earlier results"
            )


def earlier_summary(path: Path, jobs: Sequence[Job]) -> pl.DataFrame:
    """The rows of a saved summary that these jobs will not renew, as text."""
    if not path.is_file():
        return pl.DataFrame()
    if not path.read_bytes().startswith(b"file\tseconds\t"):
        raise HeadwiseError(f"{path} is not a summary of ours, and would be replaced. Choose another folder")
    try:
        rows = pl.read_csv(path.read_bytes(), separator="\t", infer_schema=False, null_values="n/a")
    except pl.exceptions.PolarsError:
        raise HeadwiseError(f"{path} is damaged. Remove it, or choose another folder") from None
    renewed = {job.source.resolve() for job in jobs}
    kept = [Path(outputs.restore(name or "")).resolve() not in renewed for name in rows["file"]]
    return rows.filter(pl.Series(kept, dtype=pl.Boolean))


def write_summary(path: Path, summary: pl.DataFrame, earlier: pl.DataFrame) -> None:
    if len(earlier):
        earlier = earlier.with_columns(pl.all().map_elements(outputs.restore, pl.String))
        summary = pl.concat([earlier, summary.cast(pl.String)], how="diagonal")
        last = ["skipped_rows", "status", "message"]
        summary = summary.select(pl.exclude(last), *last)
    outputs.write_table(path, summary)


def annotate(events: pl.DataFrame, recording: Recording) -> pl.DataFrame:
    """Give each event the participant, trial and condition at its onset, and the last marker before it."""
    names = [it for it in ("participant", "trial", "condition", "marker") if it in recording.columns]
    if not names or events.is_empty():
        return events
    rows = _onset_rows(events, recording)
    for name in names:
        values, at = recording.columns[name], rows
        if name == "marker":
            marked = np.flatnonzero(values != "")
            at = np.append(0, marked)[np.searchsorted(marked, rows, side="right")]
        found = [None if row < 0 else str(value) or None for row, value in zip(rows, values[at], strict=True)]
        events = events.with_columns(pl.Series(name, found, pl.String))
    return events


def _onset_rows(events: pl.DataFrame, recording: Recording) -> NDArray[np.intp]:
    """The row of each onset, or -1 where a clock that was reset shows that time more than once."""
    onsets = events["onset"].to_numpy() + recording.start
    rows, matches = np.zeros(len(onsets), np.intp), np.zeros(len(onsets), np.intp)
    edges = [0, *(np.flatnonzero(np.diff(recording.time) < -SETBACK) + 1), len(recording)]
    for start, end in itertools.pairwise(edges):
        time = np.fmax.accumulate(recording.time[start:end])
        inside = (onsets > np.fmin.reduce(time) - SETBACK) & (onsets <= time[-1])
        rows[inside] = start + np.searchsorted(np.nan_to_num(time, nan=-np.inf), onsets[inside] - 1e-6)
        matches += inside
    return np.where(matches == 1, rows, -1)


def process(job: Job, analyse: Analysis) -> Outcome:
    """Read, analyse and write one file."""
    reading = load(job.source, job.layout, eye=job.eye, dejitter=job.dejitter)
    timing = quality.check(reading, gaze=job.gaze, strict=job.strict)
    recording = reading.recording
    findings = analyse(recording)
    reading.warnings += findings.warnings
    findings.events = annotate(findings.events, recording)
    if job.events:
        source = {"source": job.source.name, "layout": Path(reading.layout.name).name, "skipped_rows": reading.skipped}
        outputs.write_events(job.events, findings.events, {**findings.settings, **source, "warnings": reading.warnings})
    if job.samples and findings.samples is not None:
        outputs.write_table(job.samples, findings.samples, decimals=6)
    if job.report:
        from headwise.report import write_report

        write_report(job.report, recording, {findings.settings.get("method", ""): findings.events}, findings.samples)
    return Outcome(job, findings.events, timing.seconds, sum(reading.skipped.values()), reading.warnings)


def _attempt(job: Job, analyse: Analysis) -> Outcome:
    try:
        return process(job, analyse)
    except (HeadwiseError, OSError) as error:
        return Outcome(job, error=str(error))
    except Exception as error:  # a fault of ours must not cost the user the other files either
        return Outcome(job, error=f"{job.source}: unexpected {error!r}")


def run(
    jobs: Sequence[Job],
    analyse: Analysis,
    *,
    workers: int = -1,
    progress: bool = False,
    inputs: Iterable[StrPath | None] = (),
    targets: Iterable[StrPath | None] = (),
) -> list[Outcome]:
    """Process all jobs, on `workers` threads (-1: one a core) or on the backend of an enclosing `parallel_config`.

    `inputs` and `targets` are the caller's other files, for `check`.
    """
    import joblib
    from tqdm import tqdm

    check(jobs, inputs, targets)
    parallel = joblib.Parallel(n_jobs=workers, prefer="threads", return_as="generator")
    outcomes = parallel(joblib.delayed(_attempt)(job, analyse) for job in jobs)
    return list(tqdm(outcomes, total=len(jobs), unit="file", leave=False, disable=None if progress else True))


def summarise(outcomes: Sequence[Outcome]) -> pl.DataFrame:
    """A row for each file: its length, how many events of each kind it has, and what went wrong."""
    counts = [None if it.events is None else Counter(it.events["trial_type"]) for it in outcomes]
    kinds = sorted({kind for count in counts for kind in count or ()})

    def column(name: str, values: Iterable[Any], kind: type[pl.DataType]) -> pl.Series:
        return pl.Series(name, list(values), kind)

    return pl.DataFrame(
        [
            column("file", (os.fsencode(it.job.source).decode(errors="replace") for it in outcomes), pl.String),
            column("seconds", (it.seconds for it in outcomes), pl.Float64).round(1),
            column("events", (None if count is None else count.total() for count in counts), pl.Int64),
            *(column(kind, (None if count is None else count[kind] for count in counts), pl.Int64) for kind in kinds),
            column("skipped_rows", (it.skipped for it in outcomes), pl.Int64),
            column(
                "status", ("failed" if it.error else "warning" if it.warnings else "ok" for it in outcomes), pl.String
            ),
            column(
                "message",
                ((it.error or "; ".join(it.warnings)).encode(errors="replace").decode() for it in outcomes),
                pl.String,
            ),
        ]
    )
