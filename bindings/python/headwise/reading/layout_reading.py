"""Loads layouts from TOML: a user's file, or one of those in layouts/. docs/layouts.md describes the format."""

import functools
import os
import re
import tomllib
from pathlib import Path

from headwise.errors import HeadwiseError
from headwise.reading.layout import (
    DIRECTIONS,
    GAZE_FORMS,
    HEAD_FORMS,
    METRES,
    PER_SECOND,
    UNITY_AXES,
    VERSION,
    Columns,
    Eye,
    Gaze,
    Head,
    Layout,
    Pairs,
    Time,
    Validity,
)
from headwise.reading.toml_sections import Section


def load_layout(source: str | os.PathLike[str] | Layout) -> Layout:
    """A built-in layout by name, or the one in a TOML file."""
    if isinstance(source, Layout):
        return source
    if not isinstance(source, str | os.PathLike):
        raise HeadwiseError(f"a layout is given by its name or its file's path, not as a {type(source).__name__}")
    if source in built_in():
        return built_in()[str(source)]
    if not Path(source).is_file():
        raise HeadwiseError(f"{source} is neither a layout file nor one of {', '.join(built_in())}")
    return parse_layout(Path(source).read_text(encoding="utf-8-sig", errors="replace"), str(source))


def parse_layout(text: str, name: str = "layout") -> Layout:
    try:
        return _layout(Section(tomllib.loads(text), ""), name)
    except (tomllib.TOMLDecodeError, HeadwiseError) as error:
        raise HeadwiseError(f"{name}: {error}") from None


@functools.cache
def built_in() -> dict[str, Layout]:
    paths = sorted(Path(__file__).with_name("layouts").glob("*.toml"))
    return {path.stem: parse_layout(path.read_text(encoding="utf-8"), path.stem) for path in paths}


def _layout(top: Section, name: str) -> Layout:
    with top:
        if top.get("version", int, VERSION) > VERSION:
            raise HeadwiseError("this layout is for a later release of headwise")
        head = _head(Section(top.get("head", dict), "head."))
        gaze, pairs = top.section("gaze"), top.section("pairs")
        others = Section(top.get("columns", dict, {}), "columns.")
        return Layout(
            name,
            _time(Section(top.get("time", dict, {"column": "time", "unit": "s"}), "time.")),
            head,
            _gaze(gaze, head) if gaze else None,
            _pairs(pairs) if pairs else None,
            {key: others.get(key, str) for key in others.values},
            tuple(map(str, top.get("unless", list, []))),
            top.get("description", str, ""),
            top.get("caution", str, ""),
        )


def _time(section: Section, of_eye: bool = False) -> Time:
    with section:
        column, unit = section.get("column", str), section.choice("unit", PER_SECOND)
        return Time(column, unit, section.get("format", str, None), of_eye and section.get("own_clock", bool, False))


def _validity(parent: Section) -> Validity | None:
    given = parent.get("valid", (str, dict), None)
    if not isinstance(given, dict):
        return None if given is None else Validity(given)
    with Section(given, f"{parent.path}valid.") as section:
        values = tuple(str(value).lower() for value in section.get("values", list, []))
        mask, at_least = section.get("mask", int, None), section.get("at_least", (int, float), None)
        return Validity(section.get("column", str), values, mask, at_least)


def _order(section: Section, form: str) -> str:
    if form == "euler":
        return section.choice("order", ("zxy", "xyz", "xzy", "yxz", "yzx", "zyx"), "zxy")
    return section.choice("order", ("xyzw", "wxyz"), "xyzw")


def _head(section: Section) -> Head:
    with section:
        form, columns = _form(section, HEAD_FORMS)
        return Head(
            form,
            columns,
            _order(section, form),
            _axes(section, UNITY_AXES),
            section.choice("angle_unit", ("deg", "rad"), "deg") == "rad",
            _columns(section, "up", 3) if form == "forward" else (),
            _columns(section, "position", 3),
            section.choice("position_unit", METRES, "m"),
            _validity(section),
            section.get("stream", str, ""),
        )


def _eye(section: Section) -> Eye:
    form, columns = _form(section, GAZE_FORMS)
    return Eye(form, columns, _columns(section, "origin", 3) if form == "point" else (), _validity(section))


def _gaze(section: Section, head: Head) -> Gaze:
    with section:
        eyes = []
        for side in filter(None, [section.section("left"), section.section("right")]):
            with side:
                eyes.append(_eye(side))
        eyes = eyes or [_eye(section)]
        form, time = eyes[0].form, section.section("time")
        if eyes[-1].form != form:
            raise HeadwiseError("both eyes must be given in the same form")
        gaze = Gaze(
            tuple(eyes),
            section.choice("frame", ("head", "world")),
            _order(section, form),
            _axes(section, "right up", 2) if form == "angles" else _axes(section, head.axes),
            section.choice("angle_unit", ("deg", "rad"), "deg") == "rad",
            _time(time, of_eye=True) if time else None,
            section.get("stream", str, ""),
        )
    if form == "point" and gaze.frame == "world" and not (head.position or all(eye.origin for eye in eyes)):
        raise HeadwiseError("a gaze point in the world needs head.position or gaze.origin")
    return gaze


def _pairs(section: Section) -> Pairs:
    with section:
        sides = [section.get(side, (int, float)) for side in ("left", "right")]
        return Pairs(section.get("column", str), sides[0], sides[1], section.get("apart", (int, float), None))


def _columns(section: Section, key: str, *sizes: int) -> Columns:
    names = section.get(key, (str, list), [])
    if isinstance(names, str):
        pattern = re.fullmatch(r"(.*)\{(.*)\}(.*)", names)
        names = [pattern[1] + part.strip() + pattern[3] for part in pattern[2].split(",")] if pattern else [names]
    if key in section.values and (len(names) not in (1, *sizes) or not all(isinstance(it, str) for it in names)):
        raise HeadwiseError(f"{section.path}{key} must name {sizes[0]} columns, or one that holds all {sizes[0]}")
    if len(set(names)) < len(names):
        raise HeadwiseError(f"{section.path}{key} names a column twice")
    return tuple(names)


def _form(section: Section, forms: dict[str, int]) -> tuple[str, Columns]:
    section.known += forms
    given = [form for form in forms if form in section.values]
    if len(given) != 1:
        raise HeadwiseError(f"[{section.path[:-1]}] needs exactly one of {', '.join(forms)}")
    form = given[0]
    return form, _columns(section, form, forms[form], *([3] if form == "quaternion" else []))


def _axes(section: Section, default: str, count: int = 3) -> str:
    given = section.get("axes", (str, list), default)
    words = re.findall(r"\w+", str(given).lower())
    if len(words) != count or {DIRECTIONS[it][0] for it in words if it in DIRECTIONS} != set(range(count)):
        example = " ".join(UNITY_AXES.split()[:count])
        raise HeadwiseError(f'{section.path}axes must say where each component points, as in "{example}"')
    return " ".join(words)
