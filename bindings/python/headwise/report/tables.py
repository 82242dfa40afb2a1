"""The report's tables, as HTML."""

from collections.abc import Iterable, Sequence

import numpy as np

from headwise.analysis.agreement import kappa_of, sample_counts
from headwise.analysis.kinematics import STEP, main_sequence
from headwise.analysis.spans import clock_resets, spans_of
from headwise.reading.timing import Signal, Timing
from headwise.recording import Floats, Recording
from headwise.report.style import Events, groups, title


def html_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Cells are HTML already."""
    top = "".join(f'<th scope="col">{cell}</th>' for cell in heading)
    lines = (
        f'<tr><th scope="row">{row[0]}</th>' + "".join(f"<td>{it}</td>" for it in row[1:]) + "</tr>" for row in rows
    )
    return f"<table>{top and f'<thead><tr>{top}</tr></thead>'}<tbody>{''.join(lines)}</tbody></table>"


def _number(value: object, form: str, unit: str = "") -> str:
    return f"{value:{form}}{unit}" if isinstance(value, float) and np.isfinite(value) else "n/a"


def length_text(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.1f} s"


def movements(events: Events, steps: Floats) -> str:
    rows = []
    for method, kind, colour, frame in groups(events):
        share = float(frame["duration"].sum()) / (len(steps) * STEP or np.nan)
        rows.append(
            [
                f'<i style="background:{colour}"></i>{title(method)}' + (kind and f": {title(kind)}"),
                f"{len(frame):,}",
                _number(share, ".0%"),
                _number(frame["duration"].median(), ".2f", " s"),
                _number(frame["amplitude"].median(), ".1f", "°"),
                _number(frame["peak_velocity"].median(), ".0f", "°/s"),
                _number(main_sequence(frame)["r"], ".2f"),
            ]
        )
    medians = [f"Median {name}" for name in ("duration", "amplitude", "peak velocity")]
    return html_table(["", "Count", "Share of time", *medians, "Main sequence r"], rows)


def agreement(events: Events, steps: Floats) -> str:
    times, spans = np.sort(steps[:, 0]), [spans_of(frame) for frame in events.values()]
    rows = (
        [title(name), *("" if a is b else _number(kappa_of(sample_counts(times, a, b)), ".2f") for b in spans)]
        for name, a in zip(events, spans, strict=True)
    )
    return html_table(["", *map(title, events)], rows)


def quality(recording: Recording, steps: Floats) -> str:
    def share(flags: object) -> str:
        return _number(float(np.mean(np.asarray(flags))) if np.size(np.asarray(flags)) else None, ".1%")

    def lost(vectors: Floats) -> object:
        return ~(np.isfinite(vectors).all(axis=1) & vectors.any(axis=1))

    intervals = np.diff(recording.time[np.isfinite(recording.time)])
    intervals = intervals[intervals > 0]
    seconds = Timing.of(recording.time).seconds
    rows = [
        ["Rows", f"{len(recording):,}"],
        ["Rows a second", _number((len(recording) - 1) / seconds if seconds else None, ".1f")],
        ["New head poses a second", _number(Signal.of(recording.head, recording.time).rate, ".1f")],
        ["Longest interval", _number(1000 * intervals.max() if len(intervals) else None, ",.0f", " ms")],
        ["Repeated head poses", share((recording.head[1:] == recording.head[:-1]).all(axis=1))],
        ["Head lost", share(lost(recording.head))],
        ["Eye lost", "not recorded" if recording.gaze is None else share(lost(recording.gaze))],
        ["Gaps and jumps, which end a movement", f"{steps[-1, -1] if len(steps) else 0:,.0f}"],
        [
            "Speed at rest (10th percentile)",
            _number(np.percentile(steps[:, 8], 10) if len(steps) else None, ".1f", "°/s"),
        ],
    ]
    if resets := clock_resets(recording):
        rows.append(["Clock resets: the timeline omits signals at times that it has passed", str(resets)])
    return html_table([], rows)
