"""Times training, scoring, fitting and reports against a tenth of the size.

They run in this process, since starting one would pad the small size and flatter the ratio.
"""

import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from _inputs import SEED, recording
from _measure import best, duration, heading, row, verdict

import headwise
from headwise import analysis, training
from headwise.analysis.labels import labels_from_column
from headwise.report import write_report
from headwise.simulation import disks, golf


def compare(title: str, sizes: str, job: Callable[..., object], small: object, large: object, rounds: int = 2) -> None:
    job(small)  # for its imports
    tenth, whole = best({"tenth": partial(job, small), "whole": partial(job, large)}, rounds).values()
    ratio = whole / tenth
    row(title, sizes, duration(tenth), duration(whole), f"{ratio:.1f}", *verdict("at most 12", ratio <= 12))


def labelled(people: int, trials: int) -> list[object]:
    made = [disks.simulate(SEED + it, trials) for it in range(people)]
    return [(it, {"truth": labels_from_column(it)}) for it in made]


def main(folder: Path) -> None:
    heading("Work", "Whole size", "A tenth", "The whole", "Ratio", "Target", "Met")
    golfers = [golf.simulate(SEED + it, trials=5) for it in range(20)]
    for preset in ("default", "paper"):

        def train(people: list[headwise.Recording], preset: str = preset) -> object:
            return training.train(training.load(people), preset)

        compare(f"Train, {preset} recipe", "20 people", train, golfers[:2], golfers)

    crowd = labelled(20, 10)
    studies = {"20 people": (crowd[:2], crowd), "2 people, 100 trials a block": (crowd[:2], labelled(2, 100))}
    for sizes, (small, large) in studies.items():
        compare("Score five detectors", sizes, lambda it: analysis.score(analysis.Study(it)), small, large, 3)
        compare("Fit five detectors", sizes, lambda it: analysis.fit(analysis.Study(it)), small, large, 1)

    def report(given: tuple[headwise.Recording, headwise.Classification]) -> None:
        write_report(folder / "report.html", given[0], {"headboost": given[1].events}, given[1].samples)

    minutes, hour, hours = ((it, headwise.classify(it)) for it in map(recording, (360, 3600, 36000)))
    compare("Report of `classify`", "1 h", report, minutes, hour)
    compare("Report of `classify`", "10 h", report, hour, hours)


if __name__ == "__main__":
    warnings.simplefilter("ignore", analysis.StudyWarning)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
