"""What the commands that read recordings share: their options, and running an analysis on one file or many."""

import argparse
import glob
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from headwise.errors import HeadwiseError

if TYPE_CHECKING:
    import polars as pl

    from headwise.batch import Analysis, Job, Outcome

# The columns of an events table that are printed, with their headings and decimals.
SHOWN = {
    "onset": ("onset s", 3),
    "duration": ("duration s", 3),
    "trial_type": ("type", 0),
    "method": ("method", 0),
    "amplitude": ("amplitude deg", 1),
    "peak_velocity": ("peak deg/s", 1),
    "direction": ("direction", 0),
    "sector": ("sector", 0),
    "shape": ("shape", 0),
    "p_gesture": ("p gesture", 2),
}


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--layout", help="a built-in layout's name or a TOML file (default: by the file's header)")
    parser.add_argument("--eye", type=Path, metavar="FILE", help="the gaze, if it was saved apart from the head")
    parser.add_argument("--dejitter", action="store_true", help="straighten the timestamps of an XDF file")


def add_arguments(parser: argparse.ArgumentParser, *, samples: bool = False) -> None:
    """Add FILE..., -o, --report, --layout, --eye and --jobs, and --samples if the analysis has them."""
    many = "; a folder for several recordings"
    parser.add_argument("files", nargs="+", metavar="FILE", help="recordings, or folders of them")
    parser.add_argument("-o", "--output", metavar="EVENTS.tsv", help="write the movements, and a JSON sidecar" + many)
    if samples:
        parser.add_argument("--samples", metavar="OUT.csv", help="write a row for each sample" + many)
    parser.add_argument("--report", metavar="OUT.html", help="write a page with plots" + many)
    add_reading_arguments(parser)
    parser.add_argument("-j", "--jobs", type=int, default=-1, metavar="N", help="files at once (default: one a core)")


def run(
    options: argparse.Namespace, analyse: "Analysis", method: str, *, gaze: bool = False, inputs: Iterable[Any] = ()
) -> int:
    """Analyse the files that `options` name, and return the exit status.

    `method` is as in the sidecar, `gaze` says whether the eye is used, and `inputs` are more files not to overwrite.
    """
    from headwise import batch

    paths = [path for name in options.files for path in expand(name)]
    samples = getattr(options, "samples", None)
    reading = {"layout": options.layout, "eye": options.eye, "dejitter": options.dejitter}
    reading |= {"gaze": gaze, "strict": not getattr(options, "no_check", False)}
    if len(paths) == 1 and not paths[0].is_dir():
        job = _single_job(paths[0], options.output, samples, options.report, reading)
        batch.check([job], inputs)
        named = [Path(it) for it in (options.output, options.report) if it]
        batch.check_method((it for it in (job.events, job.report) if it not in named), method)
        _show(batch.process(job, analyse))
        return 0
    if options.eye:
        raise HeadwiseError("--eye goes with one recording")
    if not options.jobs:
        raise HeadwiseError("--jobs must be at least 1")
    jobs = batch.plan(paths, events=options.output, samples=samples, reports=options.report, **reading)
    batch.check_method((it for job in jobs for it in (job.events, job.report)), method)
    summary_path = options.output and Path(options.output, "summary.tsv")
    earlier = batch.earlier_summary(summary_path, jobs) if summary_path else None
    outcomes = batch.run(jobs, analyse, workers=options.jobs, progress=True, inputs=inputs, targets=[summary_path])
    summary = batch.summarise(outcomes)
    if earlier is not None:
        batch.write_summary(summary_path, summary, earlier)
    print(format_table(summary.drop("message"), [1] * summary.width))
    for outcome in outcomes:
        warn(outcome.job.source, outcome.warnings)
    errors = [outcome.error for outcome in outcomes if outcome.error]
    for error in [*errors, f"{len(errors)} of {len(jobs)} files failed"] if errors else []:
        print(printable(f"headwise: {error}"), file=sys.stderr)
    return 1 if errors else 0


def expand(name: str) -> list[Path]:
    """Windows shells leave wildcards to the program."""
    path = Path(name)
    if path.exists() or not set(name) & set("*?"):
        return [path]
    return sorted(map(Path, glob.glob(name, recursive=True))) or [path]  # noqa: PTH207 (Path.glob refuses some)


def _single_job(source: Path, events: str | None, samples: str | None, report: str | None, reading: Any) -> "Job":
    from headwise import batch

    def target(given: str | None, ending: str) -> Path | None:
        if given and (Path(given).is_dir() or given.endswith(("/", os.sep))):
            return Path(given, f"{batch.output_names([source])[0]}_{ending}")
        return Path(given) if given else None

    paths = target(events, "events.tsv"), target(samples, "samples.csv"), target(report, "report.html")
    return batch.Job(source, *paths, **reading)


def _show(outcome: "Outcome") -> None:
    job, events = outcome.job, outcome.events
    assert events is not None
    warn(job.source, outcome.warnings)
    if not job.events and len(events):
        print(format_events(events))
    kinds = ", ".join(f"{count} {kind}" for kind, count in sorted(events["trial_type"].value_counts().rows()))
    written = ", ".join(str(path) for path in (job.events, job.samples, job.report) if path)
    total = f"{len(events)} movement{'' if len(events) == 1 else 's'} in {outcome.seconds:.1f} s"
    print(printable(total + (kinds and f": {kinds}") + (written and f". Wrote {written}")), file=sys.stderr)


def warn(source: object, warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(printable(f"headwise: warning: {source}: {warning}"), file=sys.stderr)


def printable(text: str) -> str:
    """Text from a user's file, less the characters that a terminal would obey."""
    return text if text.isprintable() else "".join(it if it.isprintable() else "?" for it in text)


def format_events(events: "pl.DataFrame") -> str:
    shown = {name: it for name, it in SHOWN.items() if name in events.columns and events[name].count()}
    table = events.select(list(shown)).rename({name: heading for name, (heading, _) in shown.items()})
    return format_table(table, [decimals for _, decimals in shown.values()])


def format_table(frame: "pl.DataFrame", decimals: list[int]) -> str:
    """Aligned columns, numbers to the right."""

    def cell(value: Any, places: int) -> str:
        if value is None or value != value:
            return "-"
        return f"{value:.{places}f}" if isinstance(value, float) else printable(str(value))

    columns = []
    for series, places in zip(frame, decimals, strict=False):
        cells = [series.name, *(cell(value, places) for value in series)]
        width = max(map(len, cells))
        columns.append([it.rjust(width) if series.dtype.is_numeric() else it.ljust(width) for it in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
