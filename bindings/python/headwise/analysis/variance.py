"""DIZCO's check: how much of another signal, such as EEG, the head movements explain."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from headwise.analysis.spans import is_movement, rows_of, spans_of
from headwise.errors import HeadwiseError


def variance_explained(events: pl.DataFrame, time: ArrayLike, signal: ArrayLike) -> pl.DataFrame:
    """The fraction of each channel's variance that is explained by its mean in each direction of movement and at rest.

    Args:
        events: From `detect`. Their `sector` is the direction; without that column they are all one class.
        time: Of each sample of the signal, in order, on the clock of the events' `onset`.
        signal: One value a sample, or samples by channels. NaN is left out.

    Returns a row for each channel: its `total`, and the part of that due to `rest` and to each direction.
    """
    times, values = np.asarray(time, dtype=float), np.asarray(signal, dtype=float)
    if times.ndim != 1 or values.ndim not in (1, 2) or len(values) != len(times) or not len(times):
        raise HeadwiseError(f"the signal needs a row for each of the {times.size} times, and has shape {values.shape}")
    if not (np.diff(times) >= 0).all():
        raise HeadwiseError("the signal's times must be numbers, in order")
    spans, moving = spans_of(events), is_movement(events)
    sectors = events.get_column("sector", default=pl.repeat(None, len(events), dtype=pl.String, eager=True))
    sectors = sectors.filter(moving).fill_null("moving")
    names = ["rest", *sorted(set(sectors))]
    classes = np.zeros(len(times), dtype=np.intp)
    for (first, last), sector in zip(rows_of(times, spans[moving]), sectors, strict=True):
        classes[first:last] = names.index(sector)

    parts = []
    for channel in values.reshape(len(times), -1).T:
        known = np.isfinite(channel)
        centred = channel[known] - (channel[known].mean() if known.any() else 0)
        counts, sums = (np.bincount(classes[known], weights, len(names)) for weights in (None, centred))
        parts.append(sums**2 / counts.clip(1) / (centred @ centred or np.nan))
    table = pl.DataFrame(np.array(parts), names, orient="row")
    return table.select(pl.int_range(pl.len()).alias("channel"), pl.sum_horizontal(names).alias("total"), *names)
