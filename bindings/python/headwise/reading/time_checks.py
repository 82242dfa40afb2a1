"""Whether times can be seconds at a usable rate, and whether head and eye share a clock. For files and arrays alike."""

import numpy as np

from headwise.errors import HeadwiseError
from headwise.reading import limits
from headwise.recording import Floats, Recording

SAMPLED = 1000  # rows that stand for a long recording
APART = 1.0  # seconds between an eye sample and its row's head pose, past which they are not on one clock
LEAST_SHARE = 0.5  # of the rows, in which they must be


def check_time(recording: Recording, column: str = "time", unit: str = "It must be in seconds, and in order") -> None:
    """Refuse times that cannot be seconds at a usable rate. Gaps, resets and damaged stretches are the core's.

    Args:
        column: What the user calls the times.
        unit: What to say of their unit, if the rate is wrong.
    """
    time, stride = recording.time, len(recording) // SAMPLED + 1
    if len(time) < limits.FEWEST_TO_JUDGE:
        return
    with np.errstate(all="ignore"):
        if not _fault(time[1::stride] - time[:-1:stride], unit):
            return
        if fault := _fault(np.diff(time[np.isfinite(time)]), unit):  # a sample can mislead, so only all rows refuse
            raise HeadwiseError(f"{recording.name}: {column} {fault}")


def _fault(steps: Floats, unit: str) -> str | None:
    forward = np.sort(steps[steps > 0])
    if np.count_nonzero(steps < 0) > 9 * len(forward):
        return "runs backwards. Sort the rows by it"
    if not len(forward):
        return "never advances. Was it rounded by a spreadsheet, or held in 32 bits?"
    # Samples that come in bursts have many short steps, which say nothing of the waits between.
    long, longer = (forward[int(share * (len(forward) - 1))] for share in (0.75, 0.9))
    if long * limits.LOWEST_RATE > 1.01:
        return (
            f"is too sparse to find head movements in: a quarter or more of its steps are {long:.2g} s or longer, "
            f"where {1 / limits.LOWEST_RATE:g} s is the most. {unit}"
        )
    if longer * limits.HIGHEST_RATE < 0.99:
        return f"has {1 / longer:,.0f} samples a second, past the limit of {limits.HIGHEST_RATE:,.0f}. {unit}"
    return None


def on_one_clock(recording: Recording) -> bool:
    return _share_on_one_clock(recording) >= LEAST_SHARE


def _share_on_one_clock(recording: Recording) -> float:
    """Of the rows that bring both a head pose and an eye sample, the share in which their times are close."""
    if recording.gaze is None or recording.gaze_time is None:
        return 1.0
    head, eye, stride = recording.time, recording.gaze_time, len(recording) // (5 * SAMPLED) * 2 + 1
    now, before = slice(1, None, stride), slice(None, -1, stride)
    with np.errstate(all="ignore"):
        new = (head[now] > head[before]) & (eye[now] > eye[before]) & np.isfinite(recording.gaze[now, 0])
        if np.count_nonzero(new) >= limits.FEWEST_TO_JUDGE:
            return float((np.abs(eye[now] - head[now])[new] < APART).mean())
        # With too few such rows to measure a share, any row will do. A lost eye's time may be anything.
        distances = np.abs(eye - head)[np.isfinite(eye + head + recording.gaze[:, 0])]
    return float(not len(distances) or distances.min() < APART)


def check_clocks(recording: Recording, remedy: str) -> list[str]:
    """Refuse an eye that is mostly on another clock than the head, and return a warning if it is so in part."""
    share = _share_on_one_clock(recording)
    apart = f"the eye's time is over a second from the head's in {1 - share:.0%} of the rows"
    if share < LEAST_SHARE:
        raise HeadwiseError(f"{recording.name}: {apart}. {remedy}")
    return [f"{apart}, where gaze cannot be used"] if share < 0.95 else []
