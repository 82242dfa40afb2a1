"""What `classify` and `detect` ask of a recording, which may have come from arrays and not through a reader."""

import numpy as np

from headwise.errors import HeadwiseError
from headwise.reading import limits
from headwise.recording import Floats, Recording

SAMPLED = 1000  # rows that stand for a long recording
APART = 1.0  # seconds between an eye sample and its row's head pose, past which they are not on one clock


def check_time(recording: Recording) -> None:
    """Refuse times that cannot be seconds at a usable rate. Gaps, resets and damaged stretches are the core's."""
    time, stride = recording.time, len(recording) // SAMPLED + 1
    if len(time) < limits.FEWEST_TO_JUDGE:
        return
    with np.errstate(all="ignore"):
        if _time_fault(time[1::stride] - time[:-1:stride]) and (fault := _time_fault(np.diff(time[np.isfinite(time)]))):
            raise HeadwiseError(f"{recording.name}: time {fault}")


def _time_fault(steps: Floats) -> str | None:
    forward = np.sort(steps[steps > 0])
    if (steps < 0).sum() > 9 * len(forward):
        return "runs backwards. Sort the rows by it"
    if not len(forward):
        return "never advances. Was it rounded, or held in 32 bits?"
    # Gaps lengthen some steps and bursts shorten others, so each limit is put to the steps that favour the recording.
    usual, long = forward[len(forward) // 2], forward[len(forward) * 9 // 10]
    if usual * limits.LOWEST_RATE > 1.01 or long * limits.HIGHEST_RATE < 0.99:
        rates = f"{limits.LOWEST_RATE:g} to {limits.HIGHEST_RATE:,.0f}"
        return f"must be in seconds and in order, at {rates} samples a second, but its usual step is {usual:.3g}"
    return None


def share_on_one_clock(recording: Recording) -> float:
    """Of the rows that bring both a head pose and an eye sample, the share in which their times are close."""
    if recording.gaze is None or recording.gaze_time is None:
        return 1.0
    head, eye, stride = recording.time, recording.gaze_time, len(recording) // (5 * SAMPLED) * 2 + 1
    now, before = slice(1, None, stride), slice(None, -1, stride)
    with np.errstate(all="ignore"):
        new = (head[now] > head[before]) & (eye[now] > eye[before]) & np.isfinite(recording.gaze[now, 0])
        close = np.abs(eye[now] - head[now])[new] < APART
    return float(close.mean()) if len(close) >= limits.FEWEST_TO_JUDGE else 1.0


def check_clocks(recording: Recording, remedy: str) -> list[str]:
    """Refuse an eye that is mostly on another clock than the head, and return a warning if it is so in part."""
    share = share_on_one_clock(recording)
    apart = f"the eye's time is over a second from the head's in {1 - share:.0%} of the rows"
    if share < 0.5:
        raise HeadwiseError(f"{recording.name}: {apart}. {remedy}")
    return [f"{apart}, where gaze cannot be used"] if share < 0.95 else []


def check_gaze(recording: Recording) -> list[str]:
    """The readers' checks of the eye's clock, signs and frame, unless a reader has made them. Returns warnings."""
    if recording.gaze is None or recording.gaze_checked:
        return []
    from headwise.reading import agreement
    from headwise.reading.layout import built_in

    doubts = check_clocks(recording, "gaze_time must be in seconds, on the clock of time")
    judged = agreement.judge(recording, built_in()["headwise"], quick=True)
    if judged and judged.better and judged.certain:
        raise HeadwiseError(
            f"{recording.name}: {judged.mistake()}. A Recording takes quaternions as x y z w and gaze in the head's "
            "frame, with x right, y up and z forward. If the data is right, pass check=False"
        )
    return [*doubts, judged.mistake()] if judged and judged.better else doubts
