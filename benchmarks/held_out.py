"""Runs the shipped model's recipe on half of its people, tests it on the other half, and then swaps the halves."""

import os
import sys
from pathlib import Path

import numpy as np
from _measure import heading, row
from _scoring import Truth, judge, per_minute, pooled
from joblib import Parallel, delayed

from headwise.shipped import fitting, grafting, sources


def trained_without(half, folder):
    """Each real nod and shake is kept out too, with the half of the bouts that it is in."""
    public = sources.load(folder)
    people = sorted({viewing.person for viewing in public.viewings})[half::2]
    others = [viewing for viewing in public.viewings if viewing.person not in people]
    model = fitting.fit(public._replace(viewings=others, gestures=public.gestures[1 - half :: 2]))
    return model, [viewing for viewing in public.viewings if viewing.person in people], public.gestures[half::2]


def figures_of(model, viewings, real_gestures):
    """For each person. Nobody was asked to gesture, so every gesture in a recording as it was made counts as false."""
    found = {}
    for number, viewing in enumerate(viewings):
        figures = judge(Truth(viewing.recording), model=model)
        if not viewing.eye_is_faint:
            grafted = grafting.graft(viewing, real_gestures, np.random.default_rng([2, number]))
            figures["named"] = judge(Truth(grafted), model=model)["named"]
        found[viewing.person] = pooled([figures, found.get(viewing.person, {})])
    return found


def show(folds):
    people = {person: figures for fold in folds for person, figures in figures_of(*fold).items()}
    heading("Held out", "Minutes", "False entries a minute", "False events a minute", "False nods", "Added", "Named")
    worst = max(people, key=lambda person: sum(people[person]["false_nods"]))
    groups = {
        f"All {len(people)} people": pooled(people.values()),
        "The one with most false nods": people[worst],
        "The others": pooled(figures for person, figures in people.items() if person != worst),
    }
    for title, figures in groups.items():
        rates = (f"{per_minute(figures, name):.2f}" for name in ("false_entries", "false_events"))
        named = f"{np.mean(figures['named']):.2f}" if figures["named"] else ""
        row(title, f"{sum(figures['minutes']):.0f}", *rates, sum(figures["false_nods"]), len(figures["named"]), named)


if __name__ == "__main__":
    if "HEADWISE_DATA" not in os.environ:
        sys.exit("HEADWISE_DATA must name the folder of real recordings")
    folder = Path(os.environ["HEADWISE_DATA"], "training")
    show(Parallel(2)(delayed(trained_without)(half, folder) for half in (0, 1)))
