"""What the report and the labeller share: their scripts, and how data reaches those."""

import base64
import json
import math
from collections.abc import Collection
from importlib import resources
from pathlib import PurePath
from typing import Any

import numpy as np

from headwise.recording import Recording
from headwise.report.signals import Signals


def asset(package: str, name: str) -> str:
    return resources.files(package).joinpath(name).read_text(encoding="utf-8")


def name_of(recording: Recording) -> str:
    """Without its folders, which whoever is sent a page need not learn."""
    return PurePath(recording.name).name.encode(errors="replace").decode()


def plotly_script() -> str:
    from plotly.offline import get_plotlyjs

    return str(get_plotlyjs())


def packed(found: Signals, names: Collection[str]) -> dict[str, Any]:
    """For `Timeline` in timeline.js."""
    series = {name: values.astype(np.float32) for name, values in found.series.items() if name in names}
    return {"time": found.time, "series": series}


def to_json(value: Any) -> str:
    """With arrays in Plotly's binary form, and nothing that could end a script element."""

    def array(values: Any) -> dict[str, str]:
        little = np.ascontiguousarray(values, values.dtype.newbyteorder("<"))
        shape = {"shape": ",".join(map(str, values.shape))} if values.ndim > 1 and math.prod(values.shape) else {}
        return {"dtype": little.dtype.str[1:], "bdata": base64.b64encode(little.tobytes()).decode()} | shape

    return json.dumps(value, default=array, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c")
