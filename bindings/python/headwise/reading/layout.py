"""Layouts: which columns of a log hold what, as described by a small TOML file."""

import difflib
import functools
import os
import re
import tomllib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from headwise.errors import HeadwiseError

VERSION = 1
UNITY_AXES = "right up forward"
PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ticks": 10**7, "ns": 10**9, "date": 10**9}
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
DIRECTIONS = {"right": (0, 1), "left": (0, -1), "up": (1, 1), "down": (1, -1), "forward": (2, 1), "back": (2, -1)}
HEAD_FORMS = {"quaternion": 4, "euler": 3, "forward": 3}
GAZE_FORMS = {"vector": 3, "quaternion": 4, "angles": 2, "point": 3}
ANNOTATIONS = ("participant", "trial", "condition", "marker", "label")

# One name for each component, or a single name where one cell holds them all, as in "(x, y, z)".
Columns = tuple[str, ...]


@functools.lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column's name without the case, spaces and punctuation that people vary."""
    return re.sub(r"[\W_]", "", name).casefold()


@functools.lru_cache(maxsize=64)  # the search for a header tries every layout on every line
def _plain_names(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(plain, names))


@dataclass(frozen=True)
class Time:
    column: str
    unit: str = "s"
    format: str | None = None
    own_clock: bool = False


@dataclass(frozen=True)
class Validity:
    """Valid where the column has one of `values`, or the bits of `mask`, or is `at_least` so much, or else is true."""

    column: str
    values: tuple[str, ...] = ()
    mask: int | None = None
    at_least: float | None = None


@dataclass(frozen=True)
class Head:
    form: str
    columns: Columns
    order: str = "xyzw"
    axes: str = UNITY_AXES
    radians: bool = False
    up: Columns = ()
    position: Columns = ()
    position_unit: str = "m"
    valid: Validity | None = None
    stream: str = ""


@dataclass(frozen=True)
class Eye:
    form: str
    columns: Columns
    origin: Columns = ()
    valid: Validity | None = None


@dataclass(frozen=True)
class Gaze:
    eyes: tuple[Eye, ...]
    frame: str = "head"
    order: str = "xyzw"
    axes: str = UNITY_AXES
    radians: bool = False
    time: Time | None = None
    stream: str = ""

    @property
    def form(self) -> str:
        return self.eyes[0].form


@dataclass(frozen=True)
class Pairs:
    """A log with two rows a frame, the left eye's first. `apart`, the eyes' distance, scales positions."""

    column: str
    left: float
    right: float
    apart: float | None = None


@dataclass(frozen=True)
class Layout:
    """How to read one kind of log. docs/layouts.md describes the file that it is loaded from."""

    name: str
    time: Time
    head: Head
    gaze: Gaze | None = None
    pairs: Pairs | None = None
    columns: dict[str, str] = field(default_factory=dict)
    unless: Columns = ()
    description: str = ""
    caution: str = ""

    @classmethod
    def load(cls, source: "str | os.PathLike[str] | Layout") -> "Layout":
        """A built-in layout by name, or the one in a TOML file."""
        if isinstance(source, Layout):
            return source
        if source in built_in():
            return built_in()[str(source)]
        if not Path(source).is_file():
            raise HeadwiseError(f"{source} is neither a layout file nor one of {', '.join(built_in())}")
        return cls.parse(Path(source).read_text(encoding="utf-8-sig", errors="replace"), str(source))

    @classmethod
    def parse(cls, text: str, name: str = "layout") -> "Layout":
        try:
            return _layout(_Section(tomllib.loads(text), ""), name)
        except (tomllib.TOMLDecodeError, HeadwiseError) as error:
            raise HeadwiseError(f"{name}: {error}") from None

    def fits(self, names: Iterable[str]) -> bool:
        """Whether a header has this layout's time and head orientation."""
        present = _plain_names(tuple(names))
        needed = _plain_names((self.time.column, *self.head.columns))
        return present >= needed and present.isdisjoint(map(plain, self.unless))

    def within(self, names: Iterable[str]) -> "Layout":
        """This layout less the optional parts of which a header has no column at all."""
        present = set(map(plain, names))

        def has(*columns: str) -> bool:
            return not present.isdisjoint(map(plain, columns))

        gaze = self.gaze
        if gaze:
            eyes = tuple(eye for eye in gaze.eyes if has(*eye.columns))
            time = gaze.time if gaze.time and has(gaze.time.column) else None
            gaze = replace(gaze, eyes=eyes, time=time) if eyes else None
        head = self.head if has(*self.head.position) else replace(self.head, position=())
        return replace(self, head=head, gaze=gaze, columns={ours: it for ours, it in self.columns.items() if has(it)})

    def for_head_alone(self) -> "Layout":
        """This layout less what the head's orientation does not need. Zero angles are a loss if the position is too."""
        position = () if self.head.form == "quaternion" else self.head.position
        return replace(self, head=replace(self.head, position=position), gaze=None)

    def roles(self) -> Iterator[tuple[str, Columns, str]]:
        """What each group of columns is taken for, its names, and how it is read."""
        head, gaze = self.head, self.gaze
        yield "time", (self.time.column,), self.time.unit
        order = f" {head.order}" if head.form != "forward" else ""
        yield "head", head.columns + head.up, f"{head.form}{order}, axes {head.axes}"
        if head.position:
            yield "position", head.position, "scaled by the eyes' distance" if self.pairs else head.position_unit
        if head.valid:
            yield "head valid", (head.valid.column,), ""
        if gaze:
            for side, eye in zip(("left eye", "right eye") if gaze.eyes[1:] else ("gaze",), gaze.eyes, strict=True):
                yield side, eye.columns + eye.origin, f"{eye.form} in the {gaze.frame}, axes {gaze.axes}"
                if eye.valid:
                    yield f"{side} valid", (eye.valid.column,), ""
            if gaze.time:
                yield "gaze time", (gaze.time.column,), gaze.time.unit + ", on its own clock" * gaze.time.own_clock
        for ours, theirs in self.columns.items():
            yield ours, (theirs,), ""


@functools.cache
def built_in() -> dict[str, Layout]:
    paths = sorted(Path(__file__).with_name("layouts").glob("*.toml"))
    return {path.stem: Layout.parse(path.read_text(encoding="utf-8"), path.stem) for path in paths}


class _Section:
    """A TOML table whose every key must be used, since a misspelt one would silently mean the default."""

    def __init__(self, values: dict[str, Any], path: str) -> None:
        self.values, self.path = values, path
        self.known: list[str] = []

    def get(self, key: str, kind: type | tuple[type, ...], default: Any = ...) -> Any:
        self.known.append(key)
        if key not in self.values:
            if default is ...:
                raise HeadwiseError(f"{self.path}{key} is missing")
            return default
        if not isinstance(self.values[key], kind):
            raise HeadwiseError(f"{self.path}{key} cannot be {self.values[key]!r}")
        return self.values[key]

    def choice(self, key: str, options: Collection[str], default: Any = ...) -> str:
        if key not in self.values and default is ...:
            raise HeadwiseError(f"{self.path}{key} is missing: give one of {', '.join(options)}")
        value: str = self.get(key, str, default).strip().lower()
        if value not in options:
            raise HeadwiseError(f"{self.path}{key} must be one of {', '.join(options)}, not {value!r}")
        return value

    def section(self, key: str, default: Any = None) -> "_Section | None":
        values = self.get(key, dict, default)
        return None if values is None else _Section(values, f"{self.path}{key}.")

    def columns(self, key: str, *sizes: int) -> Columns:
        names = self.get(key, (str, list), [])
        if isinstance(names, str):
            pattern = re.fullmatch(r"(.*)\{(.*)\}(.*)", names)
            names = [pattern[1] + part.strip() + pattern[3] for part in pattern[2].split(",")] if pattern else [names]
        if key in self.values and (len(names) not in (1, *sizes) or not all(isinstance(it, str) for it in names)):
            raise HeadwiseError(f"{self.path}{key} must name {sizes[0]} columns, or one that holds all {sizes[0]}")
        if len(set(names)) < len(names):
            raise HeadwiseError(f"{self.path}{key} names a column twice")
        return tuple(names)

    def form(self, forms: dict[str, int]) -> tuple[str, Columns]:
        self.known += forms
        given = [form for form in forms if form in self.values]
        if len(given) != 1:
            raise HeadwiseError(f"[{self.path[:-1]}] needs exactly one of {', '.join(forms)}")
        form = given[0]
        return form, self.columns(form, forms[form], *([3] if form == "quaternion" else []))

    def axes(self, default: str, count: int = 3) -> str:
        given = self.get("axes", (str, list), default)
        words = re.findall(r"\w+", str(given).lower())
        if len(words) != count or {DIRECTIONS[it][0] for it in words if it in DIRECTIONS} != set(range(count)):
            example = " ".join(UNITY_AXES.split()[:count])
            raise HeadwiseError(f'{self.path}axes must say where each component points, as in "{example}"')
        return " ".join(words)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for key in () if failure else self.values.keys() - self.known:
            close = difflib.get_close_matches(key.lower(), self.known, 1)
            raise HeadwiseError(f"{self.path}{key} is not a setting" + (f"; did you mean {close[0]}?" if close else ""))


def _layout(top: _Section, name: str) -> Layout:
    with top:
        if top.get("version", int, VERSION) > VERSION:
            raise HeadwiseError("this layout is for a later release of headwise")
        head = _head(_Section(top.get("head", dict), "head."))
        gaze, pairs = top.section("gaze"), top.section("pairs")
        others = _Section(top.get("columns", dict, {}), "columns.")
        return Layout(
            name,
            _time(_Section(top.get("time", dict, {"column": "time", "unit": "s"}), "time.")),
            head,
            _gaze(gaze, head) if gaze else None,
            _pairs(pairs) if pairs else None,
            {key: others.get(key, str) for key in others.values},
            tuple(map(str, top.get("unless", list, []))),
            top.get("description", str, ""),
            top.get("caution", str, ""),
        )


def _time(section: _Section, of_eye: bool = False) -> Time:
    with section:
        column, unit = section.get("column", str), section.choice("unit", PER_SECOND)
        return Time(column, unit, section.get("format", str, None), of_eye and section.get("own_clock", bool, False))


def _validity(parent: _Section) -> Validity | None:
    given = parent.get("valid", (str, dict), None)
    if not isinstance(given, dict):
        return None if given is None else Validity(given)
    with _Section(given, f"{parent.path}valid.") as section:
        values = tuple(str(value).lower() for value in section.get("values", list, []))
        mask, at_least = section.get("mask", int, None), section.get("at_least", (int, float), None)
        return Validity(section.get("column", str), values, mask, at_least)


def _order(section: _Section, form: str) -> str:
    if form == "euler":
        return section.choice("order", ("zxy", "xyz", "xzy", "yxz", "yzx", "zyx"), "zxy")
    return section.choice("order", ("xyzw", "wxyz"), "xyzw")


def _head(section: _Section) -> Head:
    with section:
        form, columns = section.form(HEAD_FORMS)
        return Head(
            form,
            columns,
            _order(section, form),
            section.axes(UNITY_AXES),
            section.choice("angle_unit", ("deg", "rad"), "deg") == "rad",
            section.columns("up", 3) if form == "forward" else (),
            section.columns("position", 3),
            section.choice("position_unit", METRES, "m"),
            _validity(section),
            section.get("stream", str, ""),
        )


def _eye(section: _Section) -> Eye:
    form, columns = section.form(GAZE_FORMS)
    return Eye(form, columns, section.columns("origin", 3) if form == "point" else (), _validity(section))


def _gaze(section: _Section, head: Head) -> Gaze:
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
            section.axes("right up", 2) if form == "angles" else section.axes(head.axes),
            section.choice("angle_unit", ("deg", "rad"), "deg") == "rad",
            _time(time, of_eye=True) if time else None,
            section.get("stream", str, ""),
        )
    if form == "point" and gaze.frame == "world" and not (head.position or all(eye.origin for eye in eyes)):
        raise HeadwiseError("a gaze point in the world needs head.position or gaze.origin")
    return gaze


def _pairs(section: _Section) -> Pairs:
    with section:
        sides = [section.get(side, (int, float)) for side in ("left", "right")]
        return Pairs(section.get("column", str), sides[0], sides[1], section.get("apart", float, None))
