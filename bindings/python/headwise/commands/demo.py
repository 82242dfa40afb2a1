"""Simulate a recording, classify it and write the report: no data or headset needed."""

import argparse
import sys
from pathlib import Path

from headwise.commands import _printing
from headwise.errors import HeadwiseError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, default=Path("headwise-demo"), metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=4, help="another number gives another recording")


def run(options: argparse.Namespace) -> int:
    from headwise import classify, outputs
    from headwise.report import write_report
    from headwise.simulation import natural

    folder = options.output
    _check_folder(folder)
    recording = natural.simulate(abs(options.seed), seconds=40)
    result = classify(recording)
    folder.mkdir(parents=True, exist_ok=True)
    outputs.write_recording(folder / "simulated.csv", recording)
    outputs.write_events(folder / "simulated_events.tsv", result.events, result.settings)
    write_report(folder / "simulated_report.html", recording, {"headboost": result.events}, result.samples)
    print(_printing.format_events(result.events))
    print(f"This recording is simulated. Open {folder / 'simulated_report.html'} to see it.", file=sys.stderr)
    return 0


def _check_folder(folder: Path) -> None:
    from headwise.analysis.labels import find_labels
    from headwise.outputs import replacing

    recording, events, report = (folder / f"simulated{it}" for it in (".csv", "_events.tsv", "_report.html"))
    replacing.check_events_replaceable(events)
    replacing.check_replaceable(report, "a report of a recording")
    replacing.check_replaceable(recording, "a recording")
    if replacing.holds_data(recording) and (find_labels(recording) or not (events.exists() or report.exists())):
        raise HeadwiseError(
            f"{recording} would be replaced, and may hold someone's work. Remove it, or choose another output"
        )
