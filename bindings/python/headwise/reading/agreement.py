"""Checks signs and frames against physiology: while gaze is held, the eye's turn cancels the head's.

People hold their gaze through much of any head movement. Read with a wrong sign or frame they seem never to, while
some other reading of the same numbers shows that they do.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from headwise.reading import mistakes
from headwise.reading._moments import Moments
from headwise.reading.layout import Layout
from headwise.reading.mistakes import Convention
from headwise.recording import Recording

FARTHEST = 45.0  # degrees; no eye spends half its time farther from straight ahead
IMPOSSIBLE = 70.0
UPSIDE_DOWN = -0.3
# How many times more holds another reading must find than it loses, for a warning and for an error.
SUSPECT, CERTAIN = 1.5, 3.5
FEWEST_MOMENTS = 5


class Fit(NamedTuple):
    """How one reading makes the eye behave. `held` has an entry for each moment at which the head turns."""

    convention: Convention
    held: NDArray[np.bool_]
    eccentricity: float
    upright: float

    @property
    def share(self) -> float:
        return _share(self.held)


class Agreement(NamedTuple):
    """What the data says of a layout.

    Attributes:
        confirmed: Gaze is often held.
        better: A reading that the data prefers; by far, if `certain`.
        frozen: Gaze stays fixed in the world, far from the head, so that nothing can be judged.
        axes: Whether the layout beats its own mirror image: left to right, and top to bottom.
    """

    fit: Fit
    confirmed: bool = False
    better: Fit | None = None
    certain: bool = False
    frozen: bool = False
    axes: tuple[bool, ...] = (False, False)

    def corrected(self, layout: Layout) -> Layout:
        return self.better.convention.applied_to(layout) if self.better else layout

    def mistake(self) -> str:
        assert self.better
        seen = f"gaze is held in {self.fit.share:.0%} of head movement, against {self.better.share:.0%} if corrected"
        if self.fit.eccentricity > FARTHEST:
            seen = f"the eye would be {self.fit.eccentricity:.0f} degrees from straight ahead"
        elif self.fit.upright < UPSIDE_DOWN < self.better.upright:
            seen = "the head would be upside down"
        return f"{mistakes.diagnosis(self.fit.convention, self.better.convention)}: as read, {seen}"


def judge(recording: Recording, layout: Layout, *, quick: bool = False) -> Agreement | None:
    """Weigh a layout against its likely mistakes; None for a recording with no gaze.

    If `quick`, rare mistakes are tried only once a common one fits better, or the eye is far from straight ahead.
    """
    if recording.gaze is None or layout.gaze is None:
        return None
    used, form = Convention.of(layout), layout.gaze.form
    moments = Moments.of(*map(np.ascontiguousarray, (recording.time, recording.head, recording.gaze)))

    def fit_of(other: Convention) -> Fit:
        frames = used.gaze_frame == "world", other.gaze_frame == "world"
        reread = moments.reread(*mistakes.remapping(used, other, form), *frames)
        eccentricity = reread.eccentricity()
        held = np.zeros(moments.count, bool) if eccentricity > FARTHEST else reread.held()
        return Fit(other, held, eccentricity, reread.upright())

    fit = Fit(used, moments.held(), moments.eccentricity(), moments.upright())
    far = fit.eccentricity > FARTHEST
    if far and fit.share > 0.5 and moments.frozen(in_world=True):
        return Agreement(fit, frozen=True)
    mirrors = [fit_of(it) for it in mistakes.mirrors(used)]
    suspect = any(_beats(it, fit, SUSPECT) for it in mirrors)
    if not suspect and not _convincing(fit, moments.sideways()):
        suspect = not quick or far or any(_beats(fit_of(it), fit, SUSPECT) for it in mistakes.slips(used))

    best, best_cost = None, 0.0
    if suspect and moments.count >= FEWEST_MOMENTS and (far or not moments.frozen(in_world=False)):
        for convention, cost in mistakes.alternatives(layout).items():
            other = fit_of(convention)
            margin = SUSPECT * (cost - best_cost + 1)  # a less likely mistake must fit that much better
            if _beats(other, fit, SUSPECT * cost) and (best is None or _beats(other, best, margin)):
                best, best_cost = other, cost
    if best:
        return Agreement(fit, better=best, certain=_beats(best, fit, CERTAIN * best_cost))
    confirmed = _count(fit.held) >= 10 and fit.share > 0.1 and not far
    return Agreement(fit, confirmed, axes=tuple(_rules_out(fit, it) for it in mirrors))


def _count(flags: NDArray[np.bool_]) -> int:
    return int(np.count_nonzero(flags))


def _share(flags: NDArray[np.bool_]) -> float:
    return _count(flags) / max(len(flags), 1)


def _convincing(fit: Fit, sideways: NDArray[np.bool_]) -> bool:
    """Whether gaze is held so often, both sideways and up and down, that only a mirror could do better."""
    shares = [_share(part) for part in (fit.held[sideways], fit.held[~sideways]) if len(part) >= 10]
    return fit.eccentricity < FARTHEST and fit.upright > UPSIDE_DOWN and min(shares, default=0) > 0.2


def _beats(other: Fit, fit: Fit, doubt: float) -> bool:
    """Whether the data prefers `other`. The higher the `doubt`, the more it takes."""
    if other.eccentricity > FARTHEST:
        return False
    if other.convention.head_order != fit.convention.head_order:
        if other.upright < fit.upright:
            return False
        # Facing some ways, the wrong order holds gaze just as well; but it stands the person on their head.
        if fit.upright < UPSIDE_DOWN and other.upright > 0.7 and other.share > max(0.9 * fit.share, 0.1):
            return True
    if fit.eccentricity > IMPOSSIBLE:
        return True
    # An eye that is frozen in the head, or follows a target with it, is also constant; but it stays near the middle.
    if other.convention.gaze_frame != fit.convention.gaze_frame and other.eccentricity > 0.7 * fit.eccentricity:
        return False
    gained, lost = _count(other.held & ~fit.held), _count(fit.held & ~other.held)
    return gained > doubt * (lost + 2) and gained > 0.015 * doubt * len(fit.held)


def _rules_out(fit: Fit, mirror: Fit) -> bool:
    if fit.convention.gaze_frame == "world":  # a hold is a hold in any mirror, but the eye strays from the head
        return mirror.eccentricity > 1.2 * fit.eccentricity
    return _beats(fit, mirror, SUSPECT)
