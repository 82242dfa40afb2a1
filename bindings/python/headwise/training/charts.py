"""The training report's figures."""

from itertools import cycle
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from headwise.recording import Floats
from headwise.report import style
from headwise.report.style import Figure
from headwise.training import wording
from headwise.training.trained import Trained

TOP_INPUTS = 15
GAZE_COLOUR, GESTURE_COLOUR = style.CLASS_COLOURS["head_gaze"], style.CLASS_COLOURS["head_gesture"]


def _bar(title: str, **place: Any) -> dict[str, Any]:
    return {"title": {"text": title, "side": "right"}, "thickness": 10, "outlinewidth": 0} | place


def participants(scores: pl.DataFrame) -> Figure:
    """Each person's F1 by each method, a panel for each protocol."""
    traces, axes = [], {"yaxis": style.axis("F1", range=[-0.03, 1.03])}
    protocols = scores["protocol"].unique(maintain_order=True)
    colours = dict(zip(scores["method"].unique(maintain_order=True), style.PALETTE, strict=False))
    for (protocol, method), rows in scores.group_by("protocol", "method", maintain_order=True):
        panel = protocols.to_list().index(protocol)
        suffix, width = str(panel + 1) * bool(panel), 1 / len(protocols)
        domain = [panel * width + 0.01, (panel + 1) * width - 0.01]
        axes[f"xaxis{suffix}"] = style.axis(protocol.capitalize(), domain=domain, type="category", automargin=True)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": [style.title(name) for name in rows["participant"]],
                "y": rows["f1"].to_list(),
                "xaxis": f"x{suffix}",
                "name": wording.NAMES[method],
                "legendgroup": method,
                "showlegend": not panel,
                "marker": {"color": colours[method], "size": 9, "opacity": 0.8},
                "hovertemplate": "%{x}: %{y:.3f}",
            }
        )
    return {"data": traces, "layout": style.layout(320, scattermode="group", scattergap=0.5, **axes)}


def sweep(swept: pl.DataFrame) -> Figure:
    """F1 by the first setting that varies, with a line for each combination of the others."""
    across, *others = wording.varied(swept)
    lines = swept.partition_by(others) if others else [swept]
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "x": rows[across].to_list(),
            "y": rows["f1"].to_list(),
            "name": ", ".join(wording.SETTINGS[name].replace(" ", f" {rows[name][0]:g} ") for name in others),
            "line": {"color": colour},
            "hovertemplate": "%{x}: %{y:.3f}",
        }
        for rows, colour in zip(lines, cycle(style.PALETTE))
    ]
    axis = style.axis(wording.SETTINGS[across], tickvals=swept[across].unique().sort().to_list())
    return {"data": traces, "layout": style.layout(380, xaxis=axis, yaxis=style.axis("F1"))}


def importance(trained: Trained) -> Figure:
    """A dot for each example's SHAP value, coloured by how high the input was, for the inputs that matter most."""
    top = trained.importance().head(TOP_INPUTS).reverse()
    columns = [trained.fit.inputs.index(name) for name in top["input"]]
    shap, values = trained.example_contributions[::3, columns], trained.examples[::3, columns]
    ranks = pl.DataFrame(values).fill_nan(None).select(pl.all().rank() / pl.all().count()).fill_null(0.5).to_numpy()
    heights = np.arange(len(top)) + np.random.default_rng(0).uniform(-0.3, 0.3, shap.shape)
    marker = {
        "size": 4,
        "color": ranks.astype(np.float32).ravel(),
        "cmin": 0,
        "cmax": 1,
        "colorscale": [[0, style.GAZE], [0.5, "#b9c0c8"], [1, style.PALETTE[1]]],
        "colorbar": _bar("The input's value", tickvals=[0, 1], ticktext=["low", "high"]),
    }
    dots = {"type": "scatter", "mode": "markers", "x": shap.ravel(), "y": heights.astype(np.float32).ravel()}
    names = [f"{name}  <b>{size:.2f}</b>" for name, size in top.iter_rows()]
    axes = {
        "xaxis": style.axis("← Head-Gaze · SHAP value (log-odds) · Head Gesture →"),
        "yaxis": style.axis(tickvals=list(range(len(top))), ticktext=names, automargin=True, zeroline=False),
    }
    return {"data": [dots | {"marker": marker, "hoverinfo": "skip"}], "layout": style.layout(480, **axes)}


def stretch(explained: pl.DataFrame, signals: pl.DataFrame, gestures: Floats, shown: NDArray[np.bool_]) -> Figure:
    """Angles, the probability of a gesture, and each input's SHAP value, on one time axis.

    Args:
        signals: A classification's samples, for the same stretch.
        gestures: The labelled ones, as (start, stop) rows.
        shown: Which rows of `explained` the model is asked about.
    """
    time = explained["time"].to_numpy()
    shap = explained.drop("time", "moving", "usable", "margin", "base")
    values = shap.to_numpy().astype(np.float32).reshape(len(time), shap.width) * shown[:, None]
    top = np.argsort(-np.abs(values).sum(axis=0), kind="stable")[:TOP_INPUTS][::-1]
    reach = float(np.abs(values).max(initial=0.1))
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "x": signals["time"].to_numpy(),
            "y": signals[f"{part}_{angle}"].to_numpy(),
            "name": f"{part.capitalize()} {angle}",
            "line": {"color": colour, "width": 1.5, "dash": dash},
            "yaxis": "y3",
        }
        for part, colour in (("head", style.HEAD), ("gaze", style.GAZE))
        for angle, dash in (("azimuth", "solid"), ("elevation", "dot"))
    ]
    probability = np.where(shown, 1 / (1 + np.exp(-explained["margin"].to_numpy())), np.nan)
    line = {"color": GESTURE_COLOUR, "width": 2}
    traces.append({"type": "scatter", "x": time, "y": probability, "name": "p(gesture)", "line": line, "yaxis": "y2"})
    traces.append(
        {
            "type": "heatmap",
            "x": time,
            "y": [shap.columns[column] for column in top],
            "z": np.where(shown, values[:, top].T, np.nan),
            "zmin": -reach,
            "zmax": reach,
            "colorscale": [[0, GAZE_COLOUR], [0.5, "white"], [1, GESTURE_COLOUR]],
            "colorbar": _bar("SHAP value", len=0.52, y=0, yanchor="bottom"),
            "hovertemplate": "%{y} at %{x:.2f} s: %{z:.2f}<extra></extra>",
        }
    )
    band = {"type": "rect", "yref": "paper", "y0": 0.55, "y1": 1, "fillcolor": GESTURE_COLOUR, "opacity": 0.1}
    axes = {
        "xaxis": style.axis("Time (s)", showgrid=False),
        "yaxis": style.axis(domain=[0, 0.52], automargin=True, showgrid=False, dtick=1),
        "yaxis2": style.axis("p(gesture)", domain=[0.55, 0.69], range=[-0.05, 1.05]),
        "yaxis3": style.axis("Angle (°)", domain=[0.72, 1]),
    }
    shapes = [band | {"x0": start, "x1": stop, "line": {"width": 0}} for start, stop in gestures.tolist()]
    return {"data": traces, "layout": style.layout(680, shapes=shapes, **axes)}
