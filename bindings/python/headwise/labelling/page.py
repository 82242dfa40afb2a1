"""Puts the labeller's page together."""

import html
from collections.abc import Sequence
from itertools import cycle
from string import Template
from typing import Any

import numpy as np

from headwise.analysis.spans import spans_of_rows
from headwise.detection.runs import runs, trials
from headwise.recording import Floats, Recording
from headwise.report import style, web
from headwise.report.signals import signals
from headwise.report.timeline import MARGIN, PANELS, Panel, outline

PAGE_SECONDS = 10  # where there are no trials
HEAD_PANELS = (
    Panel("Head speed (°/s)", 180, ("speed",), {"rangemode": "tozero"}),
    Panel("Angle from forward (°)", 130, ("angle",), {"rangemode": "tozero"}),
)
EYE_PANELS = tuple(panel._replace(height=80) for panel in PANELS[:2])


def pages_of(recording: Recording, end: float) -> list[dict[str, Any]]:
    """What is rated at a time: each trial, or else even stretches."""
    if found := trials(recording):
        spans = spans_of_rows(recording, (rows for _, rows in found)).tolist()
        return [{"name": f"Trial {name}", "from": a, "to": b} for (name, _), (a, b) in zip(found, spans, strict=True)]
    starts = np.arange(0, end, PAGE_SECONDS).tolist() or [0]
    return [{"name": "", "from": start, "to": min(start + PAGE_SECONDS, end)} for start in starts]


class Page:
    def __init__(self, recording: Recording, steps: Floats, rater: str, classes: Sequence[str]) -> None:
        found = signals(recording, rows=steps)
        panels = HEAD_PANELS + (EYE_PANELS if "eye_azimuth" in found.series else ())
        timeline = outline(found.series, {}, panels)
        timeline["layout"]["legend"] |= {"x": 1, "xanchor": "right", "y": -0.04, "yanchor": "top"}
        timeline["layout"]["margin"] = MARGIN | {"l": 64, "b": 56}
        markers = [(text, rows) for text, rows in runs(recording, "marker") if text]
        times = spans_of_rows(recording, (rows for _, rows in markers))[:, 0].tolist()
        spare = cycle(style.PALETTE)
        self.pages = pages_of(recording, max(found.end, float(np.nanmax(recording.time)) - recording.start) + 1e-5)
        data = web.packed(found, [trace["meta"] for trace in timeline["data"]]) | {
            "timeline": timeline,
            "pages": self.pages,
            "markers": [{"time": time, "text": text} for (text, _), time in zip(markers, times, strict=True)],
            "classes": [
                {
                    "name": name,
                    "title": style.TITLES.get(name, name),
                    "colour": style.CLASS_COLOURS.get(name) or next(spare),
                }
                for name in classes
            ],
        }
        scripts = [web.asset("headwise.labelling", name) for name in ("labels.js", "drawing.js", "labeller.js")]
        self._fields = {
            "name": html.escape(web.name_of(recording)),
            "rater": html.escape(rater),
            "style": web.asset("headwise.report", "page.css") + web.asset("headwise.labelling", "labeller.css"),
            "plotly": web.plotly_script(),
            "script": "\n".join([web.asset("headwise.report", "timeline.js"), *scripts]),
            "data": web.to_json(data),
        }

    def render(self, labels: dict[str, Any]) -> str:
        template = Template(web.asset("headwise.labelling", "labeller.html"))
        return template.substitute(self._fields, labels=web.to_json(labels))
