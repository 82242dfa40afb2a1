"""Runs a detector on poses as they arrive."""

import struct
from collections.abc import Iterable
from typing import Any, NamedTuple

from headwise.detection.settings import SECTORS, make_core, values_in_use
from headwise.errors import HeadwiseError

REPORT = struct.Struct("2d2i7f4x")  # hw_movement


class Motion(NamedTuple):
    """What is known after the latest push. Without a head pose, the numbers are NaN."""

    time: float
    moving: bool
    speed: float
    azimuth: float
    elevation: float


class Movement(NamedTuple):
    """A report, with times on the caller's clock. Until `ended`, `offset` is NaN and the rest is provisional."""

    onset: float
    offset: float
    ended: bool
    sector: str
    amplitude: float
    peak_velocity: float
    direction: float
    start_azimuth: float
    start_elevation: float
    end_azimuth: float
    end_elevation: float


class Detector:
    """A live detector, with the methods and settings of `detect`."""

    def __init__(self, method: str = "svt", **settings: Any) -> None:
        self._core = make_core(method, settings, reports_onsets=True)

    def push(self, time: float, rotation: Iterable[float]) -> bool:
        """Add a head pose, a quaternion x y z w, and return whether the head is moving."""
        try:
            return self._core.push(time, rotation)
        except (TypeError, ValueError) as error:
            raise HeadwiseError(f"push takes a time and a quaternion of four numbers: {error}") from None

    def mark_trial(self) -> None:
        """Say that a trial starts now, so that BMAT adds the last 500 ms to its baseline."""
        self._core.mark_trial()

    def movements(self) -> list[Movement]:
        """Take the reports since the last call: one at each onset and one at each offset. The latest 256 are kept."""
        return [
            Movement(onset, offset, bool(ended), SECTORS[sector], *measures)
            for onset, offset, ended, sector, *measures in REPORT.iter_unpack(self._core.reports())
        ]

    def finish(self) -> None:
        """End the movement under way, at the end of a recording or before a pause. Pushing may go on afterwards."""
        self._core.finish()

    @property
    def motion(self) -> Motion:
        return Motion(*self._core.read())

    @property
    def settings(self) -> dict[str, float]:
        """The values in use, including those learnt so far."""
        return values_in_use(self._core)
