"""How good a recording's data is, and whether it can be used at all."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from headwise import checks
from headwise.errors import HeadwiseError
from headwise.reading import agreement, limits, naming
from headwise.reading.merging import SETBACK
from headwise.reading.source import Reading
from headwise.recording import Floats

GAP = 0.25  # seconds; the core starts afresh after a longer one


@dataclass(frozen=True)
class Timing:
    """`seconds` leaves out gaps and resets. `rate` is that of the typical step, and 0 if time never advances."""

    seconds: float
    rate: float
    gaps: int
    longest_gap: float
    resets: int
    untimed: int

    @classmethod
    def of(cls, time: Floats) -> "Timing":
        timed = np.isfinite(time)
        steps = np.diff(time if timed.all() else time[timed])
        gaps = steps[steps > GAP]
        sample = steps[:: len(steps) // 20_000 * 2 + 1]
        sample = sample[sample > 0] if (sample > 0).any() else steps[steps > 0]
        # Samples that come in bursts have many short steps, which say nothing of the waits between.
        rate = 1 / float(np.percentile(sample, 75, method="lower")) if len(sample) else 0.0
        seconds = float(steps.sum(where=(steps >= -SETBACK) & (steps <= GAP)))
        return cls(
            seconds, rate, len(gaps), float(gaps.max(initial=0)), int((steps < -SETBACK).sum()), int((~timed).sum())
        )


def check(reading: Reading, *, gaze: bool = True, strict: bool = True) -> Timing:
    """Raise if a recording cannot give right answers, and add to its warnings what may spoil them.

    Args:
        gaze: Whether the eye matters to the caller.
        strict: Whether a sign or frame that the data clearly contradicts is an error, or only a warning.
    """
    recording, timing = reading.recording, Timing.of(reading.recording.time)
    warn = reading.warnings.append
    if left_out := {reason: count for reason, count in reading.skipped.items() if reason != "empty"}:
        warn("rows left out: " + ", ".join(f"{count:,} {reason}" for reason, count in left_out.items()))
    _check_rate(reading, timing)
    if reading.layout.caution:
        warn(reading.layout.caution)
    if reading.layout.name == "uxf" and _names_another_thing(Path(recording.name).stem):
        warn("by its name, this tracker was not on the head")
    if timing.untimed:
        warn(f"{timing.untimed:,} rows have no time, so their poses are not used")
    if timing.resets:
        warn(f"time runs backwards in {timing.resets:,} place{'s' * (timing.resets > 1)}; no movement spans one")
    if _seen(recording.head) is None:
        warn("the head was never tracked: its pose is missing or zero throughout")
    elif timing.seconds > 1 and _constant(recording.head):
        warn("the head's pose never changes. Was its tracking frozen?")
    elif not reading.layout.caution and agreement.uprightness(recording.head) < agreement.UPSIDE_DOWN:
        warn("the head is mostly upside down. Are the order of its quaternion and its axes right?")
    if gaze:
        _check_gaze(reading, timing, strict)
    return timing


def _names_another_thing(name: str) -> bool:
    words = set(naming.split(name))
    return not words.isdisjoint(naming.OTHER_THINGS) and words.isdisjoint(naming.HEAD)


def _check_rate(reading: Reading, timing: Timing) -> None:
    recording, time = reading.recording, reading.layout.time
    unit = f"{time.column} is read as {time.unit}; a layout can give another unit"
    if timing.untimed == len(recording):
        raise HeadwiseError(f"{recording.name}: no row has a time in {time.column}")
    if len(recording) < limits.FEWEST_TO_JUDGE:
        return
    if not timing.rate:
        raise HeadwiseError(f"{recording.name}: {time.column} never advances. A spreadsheet may have rounded it")
    if timing.rate < limits.LOWEST_RATE * 0.99:
        raise HeadwiseError(
            f"{recording.name} is too sparse to find head movements in: a quarter or more of its samples are "
            f"{1 / timing.rate:.2g} s or more apart, where {1 / limits.LOWEST_RATE:g} s is the most ({unit})"
        )
    if timing.rate > limits.HIGHEST_RATE:
        raise HeadwiseError(
            f"{recording.name} has {timing.rate:,.0f} samples a second, past the limit of {limits.HIGHEST_RATE:,.0f} "
            f"({unit})"
        )


def _check_gaze(reading: Reading, timing: Timing, strict: bool) -> None:
    recording, warn = reading.recording, reading.warnings.append
    remedy = f'Find its unit and clock with: headwise inspect "{recording.name}" --write-layout fixed.toml'
    in_a_file = Path(recording.name).is_file()
    reading.warnings += checks.check_clocks(recording, remedy if in_a_file else "A layout can give its unit and clock")
    judged = agreement.judge(recording, reading.layout)
    recording.gaze_checked = True
    if recording.gaze is None or judged is None:
        warn("no gaze was found, so Head-Gaze cannot be told from Head Gesture. `headwise inspect` looks for it")
    elif _seen(recording.gaze) is None:
        warn("the eye was never tracked, so Head-Gaze cannot be told from Head Gesture")
    elif judged.frozen:
        warn("gaze stays fixed in the world, far from where the head faces. Was eye tracking frozen?")
    elif timing.seconds > 1 and _constant(recording.gaze):
        warn("the gaze never changes. Was eye tracking frozen?")
    elif judged.better and judged.certain and strict:
        in_use = f' --layout "{reading.layout.name}"' * Path(reading.layout.name).is_file()
        raise HeadwiseError(
            f"{recording.name}: {judged.mistake()}. Write the corrected layout with: headwise inspect "
            f'"{recording.name}"{in_use} --write-layout fixed.toml, then pass --layout fixed.toml. '
            "If the file is right, pass --no-check"
        )
    elif judged.better:
        warn(judged.mistake())


def _seen(values: Floats) -> Floats | None:
    """The first row that is not lost."""
    for part in (values[:100], values):
        usable = np.isfinite(part).all(axis=1) & part.any(axis=1)
        if usable.any():
            return np.asarray(part[usable.argmax()])
    return None


def _constant(values: Floats) -> bool:
    first = _seen(values)
    return first is None or not any((np.abs(part - first) > 1e-9).any() for part in (values[::100], values))
