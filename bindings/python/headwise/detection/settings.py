"""The names of the methods and their settings. Defaults and ranges are the core's."""

import math
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from headwise._detectors import Core
from headwise.errors import HeadwiseError

# Each is in the order of its constants in headwise_detectors.h.
METHODS = ("svt", "bmat", "chen-walton", "dizco", "tree")
PRESETS = ("instant", "pursuit")
SECTORS = ("right", "up_right", "up", "up_left", "left", "down_left", "down", "down_right")
SETTINGS = (
    *("threshold", "min_duration", "velocity_window", "smoothing_window", "smoothing_order"),
    *("onset_window", "offset_window", "window_share", "dip_duration", "cutoff", "turn_angle"),
    *("baseline_window", "quiet_speed", "restless_speed", "min_deviation"),
    *("mean_x", "mean_y", "mean_z", "deviation_x", "deviation_y", "deviation_z"),
    *("forward_azimuth", "forward_elevation", "rest_speed"),
)
BASELINE = tuple(name for name in SETTINGS if name.startswith(("mean_", "deviation_")))
LEARNT = (*BASELINE, "forward_azimuth", "forward_elevation")
LARGEST_TREE = 2**24  # bytes
NEWER_MODEL = -4  # a status of headwise.h


def method_name(method: str) -> str:
    name = str(method).lower().replace("_", "-")
    if name not in METHODS:
        raise HeadwiseError(f"there is no detector called {method!r}. Choose from {', '.join(METHODS)}")
    return name


def make_core(method: str, settings: Mapping[str, Any], *, reports_onsets: bool = False) -> Core:
    """`settings` may also hold a `preset` and a `model`. A value of None leaves the default."""
    method = method_name(method)
    given = {name: value for name, value in settings.items() if value is not None}
    preset, model = given.pop("preset", None), given.pop("model", None)
    if model is not None and method != "tree":
        raise HeadwiseError(f"{method} takes no model: only the tree does")
    core = Core(METHODS.index(method), _tree_file(model), reports_onsets)
    if core.status:
        fault = (
            "was made by a later release"
            if core.status == NEWER_MODEL
            else "is damaged, or is not a tree from headwise fit"
        )
        raise HeadwiseError(f"{'the model' if isinstance(model, bytes) else model} {fault}")
    if preset is not None:
        if preset not in PRESETS:
            raise HeadwiseError(f"there is no preset called {preset!r}. Choose from {', '.join(PRESETS)}")
        if core.preset(PRESETS.index(preset)):
            raise HeadwiseError(f"{method} has no presets: the paper gives no threshold for it")
    for name, value in given.items():
        _set(core, method, name, value)
    return core


def _tree_file(model: Any) -> bytes | None:
    if model is None or isinstance(model, bytes):
        return model
    if not isinstance(model, str | PathLike):
        raise HeadwiseError(f"model must be a tree's file or its to_bytes(), not a {type(model).__name__}")
    try:
        with Path(model).open("rb") as file:
            return file.read(LARGEST_TREE)
    except OSError as error:
        raise HeadwiseError(f"{model}: {error.strerror}") from None


def _set(core: Core, method: str, name: str, value: Any) -> None:
    limits = core.limits(SETTINGS.index(name)) if name in SETTINGS else None
    if limits is None:
        raise HeadwiseError(f"{method} has no setting called {name!r}. It has {', '.join(values_in_use(core))}")
    try:
        refused = bool(core.set(SETTINGS.index(name), float(value)))
    except (TypeError, ValueError, OverflowError):
        refused = True
    if refused:
        kind = "a whole number" if name == "smoothing_order" else "a number"
        raise HeadwiseError(f"{method}'s {name} must be {kind} from {limits[0]:g} to {limits[1]:g}, not {value!r}")


def values_in_use(core: Core) -> dict[str, float]:
    return {name: core.get(number) for number, name in enumerate(SETTINGS) if core.limits(number)}


def settings_of(method: str, **settings: Any) -> dict[str, float | None]:
    """Every setting of a method, checked and with its defaults filled in. None is learnt from the recording."""
    return {
        name: None if math.isnan(value) or (name in LEARNT and settings.get(name) is None) else value
        for name, value in values_in_use(make_core(method, settings)).items()
    }
