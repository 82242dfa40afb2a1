"""Classify head and gaze streams from LSL as they arrive, and publish states and events."""

import argparse
import signal
import sys
import threading
import time
from typing import TYPE_CHECKING

from headwise.classification import Classifier
from headwise.commands import _classifier, _printing

if TYPE_CHECKING:
    from headwise.live import Streamer

STATUS_WIDTH = 70


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--head", default="", metavar="NAME", help="the head's stream (default: found by its labels)")
    parser.add_argument("--gaze", default="", metavar="NAME", help="the gaze's stream (default: found by its labels)")
    parser.add_argument("--layout", help="a TOML file that names the channels, where their labels do not say")
    parser.add_argument("--name", default="headwise", help="publish NAME.State, .Changes, .Events and .Verdicts")
    parser.add_argument("--record", metavar="OUT.csv", help="save what is received")
    parser.add_argument(
        "--eye-wait",
        type=float,
        default=0.002,
        metavar="SECONDS",
        help="how long a pose may wait for an eye sample that is due (default: %(default)s)",
    )
    _classifier.add_arguments(parser)


def run(options: argparse.Namespace) -> int:
    from headwise.live import Streamer

    given = {name: getattr(options, name) for name in ("head", "gaze", "layout", "name", "record", "eye_wait")}
    done = threading.Event()
    with Streamer(Classifier(**_classifier.settings(options)), notify=_say, **given) as streamer:
        # A handler, since an exception could land between classifying a sample and recording it.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: streamer.stop())
        _say("looking for head and gaze streams; Ctrl-C stops")
        status = threading.Thread(target=_show_status, args=(streamer, done))
        status.start()
        try:
            streamer.run()
        finally:
            done.set()
            status.join()
    recorded = f". Wrote {options.record}" if options.record and streamer.sample else ""
    _say(f"stopped after {len(streamer.events)} movements{recorded}")
    return 0


def _say(message: str, end: str = "\n") -> None:
    # Spaces wipe the status line, since the classic Windows console takes no escape codes.
    wipe = "\r" + " " * STATUS_WIDTH + "\r" if sys.stderr.isatty() else ""
    print(wipe + _printing.printable(message), end=end, file=sys.stderr, flush=True)


def _show_status(streamer: "Streamer", done: threading.Event) -> None:
    """One line that is rewritten on a terminal, and now and then a new one in a log."""
    interactive = sys.stderr.isatty()
    before, then, listed = streamer.counts(), time.monotonic(), None
    while not done.wait(0.5 if interactive else 5):
        counts, now = streamer.counts(), time.monotonic()
        if not counts and (seen := streamer.seen()) != listed:
            _say(f"no head stream yet among: {'; '.join(seen)}" if seen else "no streams yet")
            listed = seen
        elif counts:
            rates = {role: max(count - before.get(role, 0), 0) / (now - then) for role, count in counts.items()}
            flow = "  ".join(
                f"{role} {rates[role]:.0f} Hz" if role in rates else f"no {role}" for role in ("head", "gaze")
            )
            state = streamer.sample.state if streamer.sample and rates.get("head") else "waiting"
            _say(f"{state:12}  {flow}  {len(streamer.events)} movements", "" if interactive else "\n")
        before, then = counts, now
