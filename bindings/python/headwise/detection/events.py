"""Turns the core's reports into an events table."""

from typing import TYPE_CHECKING

import numpy as np

from headwise.detection.settings import SECTORS

if TYPE_CHECKING:
    import polars as pl

MOVEMENT = "head_movement"
MEASURES = (
    *("amplitude", "peak_velocity", "direction"),
    *("start_azimuth", "start_elevation", "end_azimuth", "end_elevation"),
)
REPORT = np.dtype(  # hw_movement
    [("onset", "f8"), ("offset", "f8"), ("ended", "i4"), ("sector", "i4"), *((name, "f4") for name in MEASURES)],
    align=True,
)


def events_frame(reports: bytes | bytearray, start: float, origin: float) -> "pl.DataFrame":
    import polars as pl

    found = np.frombuffer(reports, REPORT)
    return pl.DataFrame(
        {
            "onset": found["onset"] - start,
            "duration": (found["offset"] - found["onset"]).round(6),
            "trial_type": pl.Series([MOVEMENT]).new_from_index(0, len(found)),
            **{name: found[name].astype(float) for name in MEASURES},
            "sector": pl.Series(SECTORS).gather(np.ascontiguousarray(found["sector"])),
            "source_time": found["onset"] + origin,
        }
    )
