"""Runs the shipped model's recipe without four people at a time, and counts its false gestures on those four."""

import os
import sys
from pathlib import Path

import numpy as np
from _measure import heading, row
from accuracy import live_entries

from headwise.reading.timing import Timing
from headwise.shipped import corpus, fitting, sources

FOLDS = (("101", "104", "107", "112"), ("102", "105", "108", "113"), ("103", "106", "114", "115"))


def person(viewing):
    return viewing.recording.name.removeprefix("user")[:3]


def main(public):
    results = {}
    for fold in FOLDS:
        others = [it for it in public.viewings if person(it) not in fold]
        model = fitting.fit(corpus.recordings(public._replace(viewings=others)))
        for name in fold:
            own = [it.recording for it in public.viewings if person(it) == name]
            minutes = sum(Timing.of(it.time).seconds for it in own) / 60
            # Nobody was asked to gesture, so every entry counts as false.
            results[name] = sum(live_entries(it, model=model, check=False) for it in own), minutes

    heading("People held out", "False entries", "Minutes", "A minute")
    worst = max(results.values(), key=lambda it: it[0] / it[1])
    for title, (entries, minutes) in {"All twelve": np.sum([*results.values()], axis=0), "The worst": worst}.items():
        row(title, f"{entries:.0f}", f"{minutes:.1f}", f"{entries / minutes:.2f}")


if __name__ == "__main__":
    if "HEADWISE_DATA" not in os.environ:
        sys.exit("HEADWISE_DATA must name the folder of real recordings")
    main(sources.load(Path(os.environ["HEADWISE_DATA"], "training")))
