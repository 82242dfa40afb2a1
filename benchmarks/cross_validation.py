"""Runs the HeadBoost paper's whole evaluation on simulated golf, which takes up to ten minutes."""

import tempfile
from pathlib import Path

import polars as pl
from _inputs import write_golf_study
from _measure import duration, heading, python, row, verdict

from headwise import training


def main(folder: Path) -> None:
    study, scores = folder / "study", folder / "scores.tsv"
    heading(write_golf_study(study), "Time", "Peak memory", "Target", "Met")
    options = ["-j", 2, "--preset", "paper", "--compare", "--scores", scores, "--report", folder / "report.html"]
    seconds, memory = python("-m", "headwise", "train", study, *options)
    target = verdict("900 s, 4 GB", seconds < 900 and memory < 4)
    row("Both cross-validations and the report, with SVM and forest", duration(seconds), f"{memory:.1f} GB", *target)

    found = pl.read_csv(scores, separator="\t", null_values="n/a").filter(scoring="samples")
    means = training.means(found.select("protocol", "method", "participant", "f1", "auc"))
    heading("Paper's recipe on golf: F1 (AUC)", *means["method"].unique(maintain_order=True))
    for (protocol,), part in means.group_by("protocol", maintain_order=True):
        row(protocol.capitalize(), *(f"{f1:.2f} ({auc:.2f})" for f1, auc in part.select("f1", "auc").rows()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
