"""Show time, errors and ease against gain, from recordings of the Unity package's range test."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from headwise.commands import _printing, _tables
from headwise.recording import Recording


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="recordings, or folders of them")
    parser.add_argument("-o", "--output", metavar="OUT.tsv", help="write a row for each participant, gain and stroke")
    parser.add_argument("--report", metavar="OUT.html", help="write a page with the plots")


def run(options: argparse.Namespace) -> int:
    from headwise import outputs
    from headwise.analysis import range_test
    from headwise.outputs.replacing import check_replaceable

    files = _tables.recordings(options.files)
    outputs.check_targets([options.output, options.report], files)
    outputs.check_endings(tables=[options.output], pages=[options.report])
    check_replaceable(options.output, "a table of a range test")
    check_replaceable(options.report, "a report of a range test")
    table = range_test.by_participant(_range_tests(files))
    if options.output:
        outputs.write_table(options.output, table, decimals=4, tabs=True)
    if options.report:
        range_test.write_report(options.report, table)
    means = range_test.by_gain(table).select(
        "gain", "stroke", "participants", "time", "error_rate", "overshoots", "ease"
    )
    print(_printing.format_table(means, [3, 0, 0, 2, 2, 2, 1]))
    return 0


def _range_tests(files: list[Path]) -> Iterator[Recording]:
    from headwise.analysis.range_test import is_range_test
    from headwise.reading.loading import load

    for file in files:
        reading = load(file, None)
        _printing.warn(file, reading.warnings)
        if not is_range_test(reading.recording):
            _printing.warn(file, ["left out, since it has no range_test marker"])
        else:
            yield reading.recording
