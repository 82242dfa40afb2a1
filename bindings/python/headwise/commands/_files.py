"""What the commands that read recordings share: their options, and running an analysis on one file or many."""

import argparse
import glob
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from headwise.commands._printing import format_events, format_table, printable, warn
from headwise.errors import HeadwiseError

if TYPE_CHECKING:
    import polars as pl

    from headwise.batch import Analysis, Outcome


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
    from headwise.batch import guarding, planning, running, summary

    paths = [path for name in options.files for path in expand(name)]
    samples = getattr(options, "samples", None)
    reading = {"layout": options.layout, "eye": options.eye, "dejitter": options.dejitter}
    reading |= {"gaze": gaze, "strict": not getattr(options, "no_check", False)}
    if len(paths) == 1 and not paths[0].is_dir():
        job = planning.plan_one(paths[0], options.output, samples, options.report, **reading)
        chosen = [Path(it) for it in (options.output, samples, options.report) if it]
        guarding.check_jobs([job], inputs, method=method, chosen=chosen)
        _show_one(running.process(job, analyse))
        return 0
    if options.eye:
        raise HeadwiseError("--eye goes with one recording")
    if not options.jobs:
        raise HeadwiseError("--jobs must be at least 1")
    jobs = planning.plan(paths, events=options.output, samples=samples, reports=options.report, **reading)
    summary_path = options.output and Path(options.output, "summary.tsv")
    earlier = summary.earlier_summary(summary_path, jobs) if summary_path else None
    outcomes = running.run(
        jobs, analyse, workers=options.jobs, progress=True, inputs=inputs, targets=[summary_path], method=method
    )
    table = summary.summarise(outcomes)
    if earlier is not None:
        summary.write_summary(summary_path, table, earlier)
    _show_many(outcomes, table)
    return 1 if any(outcome.error for outcome in outcomes) else 0


def expand(name: str) -> list[Path]:
    """Windows shells leave wildcards to the program."""
    path = Path(name)
    if path.exists() or not set(name) & set("*?"):
        return [path]
    return sorted(map(Path, glob.glob(name, recursive=True))) or [path]  # noqa: PTH207 (Path.glob refuses some)


def _show_one(outcome: "Outcome") -> None:
    job, events = outcome.job, outcome.events
    assert events is not None
    warn(job.source, outcome.warnings)
    if not job.events and len(events):
        print(format_events(events))
    kinds = ", ".join(f"{count} {kind}" for kind, count in sorted(events["trial_type"].value_counts().rows()))
    written = ", ".join(str(path) for path in (job.events, job.samples, job.report) if path)
    total = f"{len(events)} movement{'' if len(events) == 1 else 's'} in {outcome.seconds:.1f} s"
    print(printable(total + (kinds and f": {kinds}") + (written and f". Wrote {written}")), file=sys.stderr)


def _show_many(outcomes: "list[Outcome]", summary: "pl.DataFrame") -> None:
    print(format_table(summary.drop("message"), [1] * summary.width))
    for outcome in outcomes:
        warn(outcome.job.source, outcome.warnings)
    errors = [outcome.error for outcome in outcomes if outcome.error]
    for error in errors:
        print(printable(f"headwise: {error}"), file=sys.stderr)
    if errors:
        print(f"headwise: {len(errors)} of {len(outcomes)} files failed", file=sys.stderr)
