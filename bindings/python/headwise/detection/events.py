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
    # A list of series, and names looked up in Python, spare a short recording most of polars' fixed costs.
    return pl.DataFrame(
        [
            pl.Series("onset", found["onset"] - start),
            pl.Series("duration", (found["offset"] - found["onset"]).round(6)),
            pl.Series("trial_type", [MOVEMENT] * len(found), pl.String),
            *(pl.Series(name, found[name].astype(float)) for name in MEASURES),
            pl.Series("sector", [SECTORS[sector] for sector in found["sector"].tolist()], pl.String),
            pl.Series("source_time", found["onset"] + origin),
        ]
    )
