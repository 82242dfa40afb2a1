"""Compare detectors with raters and with each other: kappa, event F1, bias and main sequence."""

import argparse
from pathlib import Path

from headwise.commands import _methods, _tables
from headwise.detection import METHODS
from headwise.errors import HeadwiseError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _tables.add_arguments(parser)
    parser.add_argument(
        "--labels",
        type=Path,
        action="append",
        metavar="EVENTS.tsv",
        help="for one recording, a rater's events, in place of those beside it; repeat it for each rater",
    )
    _methods.add_arguments(parser, "all")


def run(options: argparse.Namespace) -> int:
    import polars as pl

    from headwise import analysis
    from headwise.reading import read

    methods, files = _methods.chosen(options, METHODS), _tables.find_files(options, "score")
    with _tables.plain_warnings():
        if not options.labels:
            study = analysis.Study.read(files, options.layout)
        elif len(files) == 1:
            labels = {str(path): analysis.read_labels(path) for path in options.labels}
            study = analysis.Study([(read(files[0], options.layout), labels)])
        else:
            raise HeadwiseError("--labels goes with one recording")
    scores = analysis.score(study, methods, min_overlap=options.min_overlap)

    _tables.introduce(study)
    if study.has_labels:
        table = scores.agreement.select("condition", "method", _tables.cell("kappa", 3), _tables.cell("f1", 3))
        _tables.show("Agreement with the raters: mean (standard error) over participants", table)
        _tables.show_bias("Bias", scores.bias)
    _tables.show("Main sequence: peak velocity by amplitude", scores.main_sequence)
    for (condition,), pairs in scores.pairs.group_by("condition", maintain_order=True) if len(scores.pairs) else ():
        table = pairs.pivot("second", index="first", values="kappa").rename({"first": " "})
        _tables.show(f"Kappa between each two: {condition}", table)

    if options.output:
        trials = [analysis.continuous(it).select(pl.lit(it.name).alias("file"), pl.all()) for it in study.recordings]
        _tables.write(options.output, vars(scores) | {"trials": pl.concat(trials)})
    return 0
