"""Checks signs and frames against physiology: while gaze is held, the eye's turn cancels the head's.

People hold their gaze through much of any head movement. Read with a wrong sign or frame they seem never to, while
some other reading of the same numbers shows that they do.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from headwise.reading import rotations
from headwise.reading.layout import UNITY_AXES, Layout, plain
from headwise.recording import Floats, Recording

if TYPE_CHECKING:
    from headwise.reading.source import Reading

SPAN = 0.16  # seconds over which a turn is measured: long beside repeated poses and rounding
SPACING = 0.05
LEAST_TURN = np.radians(1.2)
LAGS = (0.0, 0.025, 0.05, 0.075, 0.1)
MOST_MOMENTS = 500
HELD = 0.4  # gaze is held if it moves by less than this share of what the head alone would have moved it
FARTHEST = 45.0  # degrees; no eye spends half its time farther from straight ahead
IMPOSSIBLE = 70.0
UPSIDE_DOWN = -0.3
# How many times more holds another reading must find than it loses, for a warning and for an error.
SUSPECT, CERTAIN = 1.5, 3.5
# Unity, OpenXR and OpenVR, SRanipal and Tobii, Unreal, ROS, cameras, Blender
KNOWN_AXES = (
    UNITY_AXES,
    "right up back",
    "left up forward",
    "forward right up",
    "forward left up",
    "right down forward",
    "right forward up",
)
PITCH_UP = "right down forward"  # the axes on which Euler angles are pitch up, yaw right and roll right
OPPOSITE = {"right": "left", "left": "right", "up": "down", "down": "up", "forward": "back", "back": "forward"}


@dataclass(frozen=True)
class Fit:
    """How one layout makes the eye behave, at moments when the head turns."""

    layout: Layout
    held: NDArray[np.bool_]
    sideways: NDArray[np.bool_]
    eccentricity: float
    upright: float

    @property
    def share(self) -> float:
        return float(self.held.mean()) if len(self.held) else 0.0

    @property
    def convincing(self) -> bool:
        """Whether gaze is held so often, both sideways and up and down, that only a mirror could do better."""
        parts = [part for part in (self.held[self.sideways], self.held[~self.sideways]) if len(part) >= 10]
        return (
            self.eccentricity < FARTHEST
            and self.upright > UPSIDE_DOWN
            and bool(parts)
            and all(part.mean() > 0.2 for part in parts)
        )


@dataclass(frozen=True)
class Agreement:
    """`better` is a layout that the data prefers, `certain` if by far. `confirmed` means that this one
    holds gaze often, and `axes` whether it also beats its own mirror image: left to right, and top to bottom."""

    fit: Fit
    confirmed: bool = False
    better: Fit | None = None
    certain: bool = False
    frozen: bool = False
    axes: tuple[bool, ...] = (False, False)

    def mistake(self) -> str:
        assert self.better
        seen = f"gaze is held in {self.fit.share:.0%} of head movement, against {self.better.share:.0%} if corrected"
        if self.fit.eccentricity > FARTHEST:
            seen = f"the eye would be {self.fit.eccentricity:.0f} degrees from straight ahead"
        elif self.fit.upright < UPSIDE_DOWN < self.better.upright:
            seen = "the head would be upside down"
        return f"{' and '.join(differences(self.fit.layout, self.better.layout))}: as read, {seen}"


class _Moments:
    """Head and gaze at the start, middle and end of each of some head turns."""

    def __init__(self, recording: Recording, layout: Layout) -> None:
        assert recording.gaze is not None and layout.gaze
        self.layout = layout
        rows, lags, span = _turns(recording)
        # By lag, then start, middle or end, then moment. The first lag is none, and serves for the head as well.
        picked = (rows + np.add.outer(lags, [0, span // 2, span])[..., None]).ravel()
        self.head, self.gaze = rotations.unit(recording.head[picked]), rotations.unit(recording.gaze[picked])
        self.lags, self.count = len(lags), len(rows)

    def fit(self, layout: Layout) -> Fit:
        head, gaze = self._reread(layout)
        ahead = gaze[: self.count, 2][np.isfinite(gaze[: self.count, 2])]
        eccentricity = float(np.degrees(np.arccos(np.median(ahead).clip(-1, 1)))) if len(ahead) else 0.0
        upright = uprightness(head[: self.count])
        if not self.count or (eccentricity > FARTHEST and layout is not self.layout):
            return Fit(layout, np.zeros(self.count, bool), np.zeros(self.count, bool), eccentricity, upright)
        poses = head[: 3 * self.count].reshape(3, -1, 4)
        turns = rotations.multiply(poses[1:].reshape(-1, 4) * rotations.CONJUGATE, poses[:2].reshape(-1, 4))
        looks = gaze.reshape(self.lags, 3, -1, 3)
        before, after = looks[:, :2].reshape(-1, 3), looks[:, 1:].reshape(-1, 3)
        if_held = rotations.rotate(np.tile(turns, (self.lags, 1)), before)
        held = rotations.lengths(after - if_held) < HELD * rotations.lengths(before - if_held)
        held = np.logical_and(
            *held.reshape(self.lags, 2, -1).swapaxes(0, 1)
        )  # in both halves, which a saccade cannot mimic
        sideways = np.abs(turns[: self.count, 1]) > np.abs(turns[: self.count, 0])
        return Fit(layout, held[held.sum(axis=1).argmax()], sideways, eccentricity, upright)

    def frozen(self, frame: str) -> bool:
        """Whether gaze mostly has one direction in the head, or in the world, as when a tracker stops updating."""
        gaze = self.gaze[: self.count]
        gaze = rotations.rotate(self.head[: self.count], gaze) if frame == "world" else gaze
        gaze = gaze[np.isfinite(gaze[:, 0])]
        return len(gaze) > 0 and bool((rotations.lengths(gaze - np.median(gaze, axis=0)) < 0.01).mean() > 0.4)

    def _reread(self, new: Layout) -> tuple[Floats, Floats]:
        old, head, gaze = self.layout, self.head, self.gaze
        if new is old:
            return head, gaze
        assert old.gaze and new.gaze
        if old.gaze.frame == "world":
            gaze = rotations.rotate(head, gaze)
        to_new = rotations.axes_matrix(_in_3d(new.gaze.axes)) @ rotations.axes_matrix(_in_3d(old.gaze.axes)).T
        gaze = np.einsum("ij,kj->ik", gaze, to_new)
        if old.gaze.eyes[0].form == "quaternion":  # its ray is whichever axis is called forward
            gaze *= to_new[2, 2]
        from_unity = rotations.axes_matrix(old.head.axes).T
        head = np.column_stack(
            [np.einsum("ij,kj->ik", head[:, :3], from_unity) * np.linalg.det(from_unity), head[:, 3]]
        )
        if new.head.order != old.head.order:
            head = np.roll(head, -1 if new.head.order == "wxyz" else 1, axis=1)
        head = rotations.quaternions_to_unity(head, new.head.axes)
        return head, rotations.into_head(head, gaze) if new.gaze.frame == "world" else gaze


def _in_3d(axes: str) -> str:
    return axes if len(axes.split()) == 3 else f"{axes} forward"


def _turns(recording: Recording) -> tuple[NDArray[np.intp], NDArray[np.intp], int]:
    """Rows at which the head turns with the eye in sight, spread over the recording; LAGS and SPAN in rows."""
    assert recording.gaze is not None
    time, middle = recording.time, len(recording) // 2
    steps = np.diff(time[max(middle - 2000, 0) : middle + 2000])
    steps = steps[np.abs(steps) < 0.25]
    step = max(float(steps.mean()), 1e-5) if len(steps) else SPAN
    lags, span = np.unique(np.rint(np.divide(LAGS, step)).astype(np.intp)), max(round(SPAN / step), 2)
    stride = max(round(SPACING / step), len(time) // (10 * MOST_MOMENTS), 1)
    rows = np.arange(0, len(time) - span - lags[-1], stride)
    overlap = np.einsum("ij,ij->i", *(rotations.unit(recording.head[it]) for it in (rows, rows + span)))
    seen = np.isfinite(recording.gaze[rows + lags[-1] // 2, 0] + recording.gaze[rows + lags[-1] // 2 + span, 0])
    unbroken = np.abs(time[rows + span] - time[rows] - SPAN) < SPAN
    rows = rows[(np.abs(overlap) < np.cos(LEAST_TURN / 2)) & seen & unbroken]
    return rows[:: len(rows) // MOST_MOMENTS + 1], lags, span


def _alternatives(layout: Layout) -> Iterator[Layout]:
    """Other readings of the same columns, the smallest changes first."""
    head, gaze = layout.head, layout.gaze
    assert gaze
    form, words = gaze.eyes[0].form, gaze.axes.split()
    flips = itertools.product(*((word, OPPOSITE[word]) for word in words))
    axes = [(head.axes, " ".join(flip)) for flip in flips if form != "quaternion"]
    if form == "angles":
        axes += [(head.axes, " ".join(reversed(it.split()))) for _, it in axes]
    elif form == "quaternion":  # only changes that keep the ray's axis can be judged from the ray
        axes = [(it, it) for it in (*KNOWN_AXES[:3], head.axes) if it.split()[2] in (words[2], OPPOSITE[words[2]])]
        axes += [(head.axes, it) for _, it in axes]
    else:
        axes += [(it, it) for it in KNOWN_AXES]
    if head.form == "euler" and head.axes == UNITY_AXES:
        axes = [it for it in axes if it[0] == UNITY_AXES] + [(PITCH_UP, gaze.axes)] * _pitch_is_open(layout)
    else:
        axes += [(it, gaze.axes) for it in KNOWN_AXES]
    orders = ("xyzw", "wxyz") if head.form == "quaternion" and len(head.columns) != 3 else (head.order,)
    frames = (gaze.frame,) if form == "point" else ("head", "world")
    others = [
        replace(layout, head=replace(head, axes=it[0], order=order), gaze=replace(gaze, axes=it[1], frame=frame))
        for it, order, frame in itertools.product(dict.fromkeys(axes), orders, frames)
    ]
    return iter(sorted((it for it in others if it != layout), key=lambda it: _cost(layout, it)))


def _pitch_is_open(layout: Layout) -> bool:
    """Whether the head has a pitch, which may count up or down, while the eye has an elevation or a y, which rise."""
    assert layout.gaze
    eye = "".join(layout.gaze.eyes[0].columns)
    return layout.head.form == "euler" and "pitch" in plain(layout.head.columns[0]) and "pitch" not in plain(eye)


def _mirrors(layout: Layout) -> Iterator[Layout]:
    """The layout with its gaze mirrored left to right, and top to bottom."""
    assert layout.gaze
    for axis in (("left", "right"), ("up", "down")):
        axes = " ".join(OPPOSITE[word] if word in axis else word for word in layout.gaze.axes.split())
        yield replace(layout, gaze=replace(layout.gaze, axes=axes))


def _slips(layout: Layout) -> Iterator[Layout]:
    """The commonest mistakes that are not mirrors."""
    assert layout.gaze
    yield replace(layout, gaze=replace(layout.gaze, frame="head" if layout.gaze.frame == "world" else "world"))
    yield replace(layout, head=replace(layout.head, order="xyzw" if layout.head.order == "wxyz" else "wxyz"))


def _cost(old: Layout, new: Layout) -> float:
    """How far-fetched a mistake is."""
    assert old.gaze and new.gaze
    shared = new.head.axes == new.gaze.axes
    cost = float(new.gaze.frame != old.gaze.frame) + float(new.head.order != old.head.order)
    if new.gaze.axes != old.gaze.axes:
        cost += 1 if _in_3d(new.gaze.axes) in KNOWN_AXES else 1.5
        cost += 0.2 * ("back" in new.gaze.axes and not shared)  # such a gaze comes with a head on the same axes
    if new.head.axes == PITCH_UP != old.head.axes and not shared and _pitch_is_open(old):
        return cost + 0.99  # it fits exactly as well as a mirrored gaze, and is the likelier
    return cost + (new.head.axes != old.head.axes) * (0.1 if shared and new.gaze.axes != old.gaze.axes else 1.2)


def differences(old: Layout, new: Layout) -> list[str]:
    assert old.gaze and new.gaze
    changes = [
        (old.head.order, new.head.order, 'the head\'s quaternion seems to be in the order {0} (head.order = "{0}")'),
        (old.head.axes, new.head.axes, 'the head\'s axes seem to point {0} (head.axes = "{0}")'),
        (old.gaze.axes, new.gaze.axes, 'the gaze seems to be mirrored, with axes that point {0} (gaze.axes = "{0}")'),
        (old.gaze.frame, new.gaze.frame, 'gaze seems to be in the {0}\'s frame (gaze.frame = "{0}")'),
    ]
    return [text.format(after) for before, after, text in changes if before != after]


def _beats(other: Fit, fit: Fit, doubt: float) -> bool:
    """Whether the data prefers `other`. The higher the `doubt`, the more it takes."""
    assert other.layout.gaze and fit.layout.gaze
    if other.eccentricity > FARTHEST:
        return False
    if other.layout.head.order != fit.layout.head.order:
        if other.upright < fit.upright:
            return False
        # Facing some ways, the wrong order holds gaze just as well; but it stands the person on their head.
        if fit.upright < UPSIDE_DOWN and other.upright > 0.7 and other.share > max(0.9 * fit.share, 0.1):
            return True
    if fit.eccentricity > IMPOSSIBLE:
        return True
    # An eye that is frozen in the head, or follows a target with it, is also constant; but it stays near the middle.
    if other.layout.gaze.frame != fit.layout.gaze.frame and other.eccentricity > 0.7 * fit.eccentricity:
        return False
    gained, lost = (other.held & ~fit.held).sum(), (fit.held & ~other.held).sum()
    return bool(gained > doubt * (lost + 2) and gained > 0.015 * doubt * len(fit.held))


def _rules_out(fit: Fit, mirror: Fit) -> bool:
    assert fit.layout.gaze
    if fit.layout.gaze.frame == "world":  # a hold is a hold in any mirror, but the eye strays from the head
        return mirror.eccentricity > 1.2 * fit.eccentricity
    return _beats(fit, mirror, SUSPECT)


def judge(recording: Recording, layout: Layout, *, quick: bool = False) -> Agreement | None:
    """Weigh a layout against its likely mistakes; None for a recording with no gaze.

    If `quick`, rare mistakes are tried only once a common one fits better, or the eye is far from straight ahead.
    """
    if recording.gaze is None or layout.gaze is None:
        return None
    with np.errstate(all="ignore"):
        moments = _Moments(recording, layout)
        best = fit = moments.fit(layout)
        if fit.eccentricity > FARTHEST and moments.frozen("world") and fit.share > 0.5:
            return Agreement(fit, frozen=True)
        stuck = fit.eccentricity < FARTHEST and moments.frozen("head")
        mirrors = [moments.fit(it) for it in _mirrors(layout)]
        suspect = any(_beats(it, fit, SUSPECT) for it in mirrors)
        if not (suspect or fit.convincing):
            slips = map(moments.fit, _slips(layout))
            suspect = not quick or fit.eccentricity > FARTHEST or any(_beats(it, fit, SUSPECT) for it in slips)
        if moments.count >= 5 and suspect and not stuck:
            for other in map(moments.fit, _alternatives(layout)):
                cost = _cost(layout, other.layout)
                margin = 1.5 * max(cost - _cost(layout, best.layout) + 1, 1)
                if _beats(other, fit, SUSPECT * cost) and (best is fit or _beats(other, best, margin)):
                    best = other
    confirmed = fit.held.sum() >= 10 and fit.share > 0.1 and fit.eccentricity < FARTHEST
    if best is fit:
        return Agreement(fit, bool(confirmed), axes=tuple(_rules_out(fit, it) for it in mirrors))
    return Agreement(fit, better=best, certain=_beats(best, fit, CERTAIN * _cost(layout, best.layout)))


def uprightness(head: Floats) -> float:
    """The mean height of the head's up direction: 1 when upright, and -1 when upside down."""
    x, _, z, _ = rotations.unit(head[:: len(head) // 1000 + 1]).T
    height = 1 - 2 * (x * x + z * z)
    return float(height[np.isfinite(height)].sum() / max(np.isfinite(height).sum(), 1))


def settle(read: Callable[[Layout], "Reading"], layout: Layout) -> "Reading":
    """Read by a guessed layout, and again if the data shows its quaternion order, signs or frame to be wrong."""
    reading, head = read(layout), layout.head
    if head.form == "quaternion" and len(head.columns) != 3 and not plain(head.columns[-1]).endswith("w"):
        poses = reading.recording.head[:: len(reading.recording) // 1000 + 1]
        if uprightness(np.roll(poses, -1, axis=1)) > uprightness(poses) + 0.1:
            gaze = layout.gaze and replace(layout.gaze, order="wxyz")
            reading = read(replace(layout, head=replace(head, order="wxyz"), gaze=gaze))
    judged = judge(reading.recording, reading.layout)
    return read(judged.better.layout) if judged and judged.better else reading
