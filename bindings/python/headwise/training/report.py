"""Puts a model, its evaluation and its explanation together as one page."""

import html
from collections.abc import Iterable

import polars as pl

from headwise import outputs
from headwise.classification import classify
from headwise.features import PAPER_FEATURES
from headwise.report import tables, web
from headwise.report.style import Figure
from headwise.training import charts, stretch, wording
from headwise.training.evaluation import Evaluation
from headwise.training.rivals import RIVALS
from headwise.training.trained import Trained
from headwise.version import __version__

FILES = ("training/report.html", "training/report.css", "report/figures.js")


def write_report(
    path: outputs.StrPath,
    trained: Trained,
    evaluation: Evaluation | None = None,
    swept: pl.DataFrame | None = None,
    *,
    explain: tuple[outputs.StrPath, float, float] | None = None,
) -> None:
    """Write one HTML page that needs no network.

    Args:
        swept: What `sweep` gave.
        explain: The stretch to explain: one of the dataset's recordings, and a start and stop in seconds.
    """
    chosen, recipe = stretch.choose(trained.dataset, explain), trained.fit.recipe
    figures = {"importance": charts.importance(trained), "stretch": _stretch(trained, chosen)}
    if evaluation:
        figures["participants"] = charts.participants(evaluation.samples)
    if swept is not None:
        figures["sweep"] = charts.sweep(swept)
    notes = [*wording.cautions(trained), *(evaluation.notes if evaluation else [])]
    compared = [name for name in RIVALS if evaluation and name in evaluation.samples["method"]]
    scored = "at which the head moves" if recipe.moving_only else "of a phase, whether the head moves or not"
    fields = {
        "outline": wording.outline(trained),
        "version": __version__,
        "notes": "".join(f"<p>{html.escape(note)}</p>" for note in notes),
        "if_notes": web.hidden_unless(notes),
        "if_evaluated": web.hidden_unless(evaluation),
        "if_swept": web.hidden_unless(swept is not None),
        "if_adapted": web.hidden_unless(recipe.base),
        "scored": scored,
        "thinning": "".join(
            f" {wording.NAMES[it]} learns from at most {RIVALS[it].rows:,} samples." for it in compared
        ),
        "samples": html_table(wording.mean_table(evaluation.samples)) if evaluation else "",
        "live": html_table(wording.mean_table(evaluation.live)) if evaluation else "",
        "sweep": "" if swept is None else html_table(wording.sweep_table(swept)),
        "explained": html.escape(web.name_of(chosen.take.recording)),
        "recipe": tables.html_table([], _recipe(trained)),
        "people": html_table(_people(trained)),
    }
    outputs.write_text(path, web.page("Training report", FILES, fields, web.to_json(figures)))


def html_table(frame: pl.DataFrame) -> str:
    return tables.html_table(frame.columns, ([html.escape(str(cell)) for cell in row] for row in frame.iter_rows()))


def _stretch(trained: Trained, chosen: stretch.Stretch) -> Figure:
    recording = chosen.take.recording
    offset = recording.start - chosen.take.start
    explained = trained.explain(recording, chosen.start - offset, chosen.stop - offset)
    signals = classify(recording, model=trained.model, check=False).samples.with_columns(
        time=recording.time - chosen.take.start
    )
    asked = explained["usable"] & (explained["moving"] | (not trained.fit.recipe.moving_only))
    return charts.stretch(
        explained.with_columns(pl.col("time") + offset),
        signals.filter(pl.col("time").is_between(chosen.start, chosen.stop)),
        chosen.gestures(),
        asked.to_numpy(),
    )


def _people(trained: Trained) -> pl.DataFrame:
    return trained.dataset.summary().select(
        Participant="participant",
        Trials="trials",
        Gestures="gestures",
        Minutes=(pl.col("seconds") / 60).round(1),
        **{"Head-Gaze s": pl.col("head_gaze").round().cast(int)},
        **{"Head Gesture s": pl.col("head_gesture").round().cast(int)},
    )


def _recipe(trained: Trained) -> Iterable[list[str]]:
    recipe, model = trained.fit.recipe, trained.model
    kept = len(trained.fit.inputs) // len(recipe.lags)
    yield ["Features", f"{kept} of {len(recipe.features)}, by clustering" if recipe.keep else str(kept)]
    if any(name.partition("@")[0] in PAPER_FEATURES for name in recipe.features):
        yield ["Window", f"{recipe.window:g} ms"]
    yield ["History", f"{recipe.history:g} ms at {recipe.rate:g} Hz" if recipe.history else "none"]
    yield ["Inputs that the trees use", f"{len(model.features):,} of {len(trained.fit.inputs):,}"]
    yield ["Trees added" if recipe.base else "Trees", f"{recipe.trees}, of depth {recipe.depth}"]
    yield ["Learning rate", f"{recipe.learning_rate:g}"]
    yield ["Samples", f"{trained.samples:,}, " + ("with a moving head" if recipe.moving_only else "moving or not")]
    yield ["Hysteresis", "yes" if any(model.thresholds) else "none"]
    yield ["Seed", str(trained.seed)]
