"""How results are put in words, the same in the terminal and in the report."""

import polars as pl

from headwise.features import need_position
from headwise.report.style import counted
from headwise.training.dataset import UNNAMED
from headwise.training.evaluation import means
from headwise.training.trained import Trained

NAMES = {
    "headboost": "HeadBoost",
    "svm": "SVM",
    "random_forest": "Random forest",
    "shipped": "Shipped model",
    "unadapted": "Before adapting",
    "bimodal": "BimodalGaze",
}
# Each figure's heading and decimals.
FIGURES = {
    "f1": ("F1", 3),
    "auc": ("AUC", 3),
    "precision": ("Precision", 3),
    "recall": ("Recall", 3),
    "found": ("Found", 2),
    "onset_ms": ("Onset ms", 0),
    "lead_ms": ("Lead ms", 0),
    "false_per_min": ("False/min", 2),
}
SETTINGS = {"window": "Window ms", "history": "History ms", "rate": "Rate Hz"}


def _figures(scores: pl.DataFrame, plus_minus: str) -> dict[str, list[str]]:
    def cell(value: float | None, deviation: float | None, places: int) -> str:
        if value is None:
            return "n/a"
        return f"{value:.{places}f}" + ("" if deviation is None else f" {plus_minus} {deviation:.{places}f}")

    return {
        heading: [cell(row[name], row.get(f"{name}_sd"), places) for row in scores.iter_rows(named=True)]
        for name, (heading, places) in FIGURES.items()
        if name in scores.columns
    }


def mean_table(scores: pl.DataFrame, plus_minus: str = "±") -> pl.DataFrame:
    found = means(scores)
    keys = {"Protocol": found["protocol"], "Method": found["method"].replace(NAMES), "People": found["participants"]}
    return pl.DataFrame(keys | _figures(found, plus_minus))


def varied(swept: pl.DataFrame) -> list[str]:
    return [name for name in SETTINGS if swept[name].n_unique() > 1] or list(SETTINGS)


def sweep_table(swept: pl.DataFrame, plus_minus: str = "±") -> pl.DataFrame:
    """Best first."""
    swept = swept.sort("f1", descending=True, nulls_last=True, maintain_order=True)
    settings = {SETTINGS[name]: [f"{value:g}" for value in swept[name]] for name in varied(swept)}
    return pl.DataFrame(settings | _figures(swept, plus_minus))


def outline(trained: Trained) -> str:
    dataset, model, recipe = trained.dataset, trained.model, trained.fit.recipe
    added = f" ({recipe.trees} of them new)" if recipe.base else ""
    named = [it for it in dataset.participants if it != UNNAMED]
    groups = [counted(len(named), "participant")] * bool(named) + ["unnamed people"] * (UNNAMED in dataset.participants)
    people = " and ".join(groups)
    return (
        f"{counted(model.forest.trees, 'tree')}{added} on {counted(len(model.features), 'input')}, from "
        f"{trained.samples:,} samples of {people} "
        f"in {dataset.seconds.sum() / 60:.1f} minutes"
    )


def cautions(trained: Trained) -> list[str]:
    needs_position = need_position(trained.model.features)
    return ["The model uses the head's position, so give it positions wherever it runs."] * needs_position
