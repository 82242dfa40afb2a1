"""Writes a layout as the TOML that loads it again."""

import json
from dataclasses import asdict
from typing import Any

from headwise.reading.layout import VERSION, Columns, Eye, Layout, Validity


def to_toml(layout: Layout) -> str:
    head, gaze = layout.head, layout.gaze
    sections: dict[str, dict[str, Any]] = {
        "": {"version": VERSION, "description": layout.description, "caution": layout.caution},
        "time": asdict(layout.time),
        "pairs": asdict(layout.pairs) if layout.pairs else {},
        "head": {
            "stream": head.stream,
            head.form: _names(head.columns),
            "order": head.form != "forward" and head.order,
            "angle_unit": head.form == "euler" and ("rad" if head.radians else "deg"),
            "up": _names(head.up),
            "position": _names(head.position),
            "position_unit": bool(head.position) and head.position_unit,
            "axes": head.axes,
            "valid": _validity(head.valid),
        },
    }
    if gaze:
        form = gaze.form
        sections["gaze"] = {
            "stream": gaze.stream,
            **({} if gaze.eyes[1:] else _eye(gaze.eyes[0])),
            "frame": gaze.frame,
            "axes": gaze.axes,
            "order": form == "quaternion" and gaze.order,
            "angle_unit": form == "angles" and ("rad" if gaze.radians else "deg"),
            "time": gaze.time and asdict(gaze.time),
        }
        if gaze.eyes[1:]:
            sections |= {"gaze.left": _eye(gaze.eyes[0]), "gaze.right": _eye(gaze.eyes[1])}
    sections["columns"] = {_value(ours): theirs for ours, theirs in layout.columns.items()}
    blocks = [[f"[{name}]"] * bool(name) + _pairs(values) for name, values in sections.items() if values]
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _names(columns: Columns) -> str | Columns:
    return columns[0] if len(columns) == 1 and "{" not in columns[0] else columns


def _validity(validity: Validity | None) -> dict[str, Any] | None:
    return asdict(validity) if validity else None


def _eye(eye: Eye) -> dict[str, Any]:
    return {eye.form: _names(eye.columns), "origin": _names(eye.origin), "valid": _validity(eye.valid)}


def _pairs(values: dict[str, Any]) -> list[str]:
    """Settings that are empty or false are the defaults, and are left out."""
    return [f"{key} = {_value(it)}" for key, it in values.items() if it is not False and it not in (None, "", ())]


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }"
    return json.dumps(value, ensure_ascii=False)  # JSON's strings, numbers and arrays are TOML's too
