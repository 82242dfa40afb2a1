"""What all of headwise's web pages share: their frame, and how data reaches their scripts."""

import base64
import html
import json
import math
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import PurePath
from string import Template
from typing import Any

import numpy as np

from headwise.recording import Recording

OFFLINE = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def page(
    title: str,
    files: Sequence[str],
    fields: Mapping[str, str],
    data: str,
    *,
    method: str = "",
    source_id: str = "",
    policy: str = OFFLINE,
) -> str:
    """One HTML file that holds all that it needs.

    Args:
        files: The package's files for the body (.html), its styles (.css) and its scripts (.js), in order.
        fields: HTML for each $name in the body.
        data: From `to_json`. The scripts get it as `data`.
        method: Whose events these are, so that a batch does not replace them with another's.
        source_id: Which recording they are from, likewise.
        policy: What the page may load and contact.
    """
    from plotly.offline import get_plotlyjs

    def joined(ending: str) -> str:
        return "\n".join(
            _asset(name) for name in ("report/page.css", "report/page.js", *files) if name.endswith(ending)
        )

    return Template(_asset("report/page.html")).substitute(
        title=html.escape(title),
        method=html.escape(method),
        source_id=html.escape(source_id),
        policy=policy,
        style=joined(".css"),
        body=Template(joined(".html")).substitute(fields),
        data=data,
        plotly=get_plotlyjs(),
        script=joined(".js"),
    )


def _asset(name: str) -> str:
    return resources.files("headwise").joinpath(name).read_text(encoding="utf-8")


def hidden_unless(condition: object) -> str:
    return "" if condition else "hidden"


def name_of(recording: Recording) -> str:
    """Without its folders, which whoever is sent a page need not learn."""
    return PurePath(recording.name).name.encode(errors="replace").decode()


def to_json(value: Any) -> str:
    """With arrays in Plotly's binary form, and nothing that could end a script element."""

    def array(values: Any) -> dict[str, str]:
        little = np.ascontiguousarray(values, values.dtype.newbyteorder("<"))
        shape = {"shape": ",".join(map(str, values.shape))} if values.ndim > 1 and math.prod(values.shape) else {}
        return {"dtype": little.dtype.str[1:], "bdata": base64.b64encode(little.tobytes()).decode()} | shape

    return json.dumps(value, default=array, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c")
