"""Times `headwise stream` against a bare LSL relay, and holds it at 1000 Hz for a minute.

Everything runs on loopback, in a network namespace of its own.
"""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pylsl
from _inputs import RATE, from_tests, recording
from _measure import duration, heading, row, verdict

MIDDLES = {"Bare relay": [__file__, "relay"], "`headwise stream`": ["-m", "headwise", "stream"]}
ROUNDS = 2  # the two take turns, so that a busy moment does not count against one
BURST = 1200


def relay() -> None:
    """Passes each head sample on and does nothing else. It takes the gaze too, as any classifier must."""
    outlet = pylsl.StreamOutlet(pylsl.StreamInfo("headwise.State", "HeadState", 3, 0, "double64", "relay"))
    gaze, head = (pylsl.StreamInlet(pylsl.resolve_byprop("name", name)[0]) for name in ("Gaze", "Head"))
    gaze.open_stream()
    while True:
        sample, stamp = head.pull_sample(0.1)
        if sample:
            gaze.pull_sample(0.0)
            outlet.push_sample(sample[:3], stamp)


@contextmanager
def connected(
    middle: list[str], rate: int
) -> Iterator[tuple[pylsl.StreamOutlet, pylsl.StreamOutlet, pylsl.StreamInlet]]:
    """Starts `middle`, and yields the head's and the gaze's way into it and the states' way out."""
    outlets = []
    for name, labels in (("Head", [f"Rot{it}" for it in "XYZW"]), ("Gaze", [f"GazeDirection{it}" for it in "XYZ"])):
        info = pylsl.StreamInfo(name, name, len(labels), rate, "double64", name)
        info.set_channel_labels(labels)
        outlets.append(pylsl.StreamOutlet(info))
    with subprocess.Popen([sys.executable, *middle], stderr=subprocess.DEVNULL) as process:
        try:
            inlet = pylsl.StreamInlet(pylsl.resolve_byprop("name", "headwise.State", timeout=30)[0], recover=False)
            inlet.open_stream(30)
            assert all(outlet.wait_for_consumers(30) for outlet in outlets)
            yield *outlets, inlet
        finally:
            process.terminate()


def round_trips(middle: list[str], rate: int, seconds: int) -> list[float]:
    """Sends a simulated person in real time, and returns the delay of each state that comes back."""
    made, delays = from_tests("reading/logs.py").person(seconds, rate), []
    rows = list(zip(made.time.tolist(), made.head.tolist(), made.gaze.tolist(), strict=True))
    with connected(middle, rate) as (heads, gazes, states):

        def receive() -> None:
            while len(delays) < len(made) and (stamp := states.pull_sample(5)[1]):
                delays.append(pylsl.local_clock() - stamp)

        receiver = threading.Thread(target=receive)
        receiver.start()
        start = pylsl.local_clock() + 0.5
        for due, head, gaze in rows:
            time.sleep(max(start + due - pylsl.local_clock(), 0))
            now = pylsl.local_clock()
            gazes.push_sample(gaze, now)
            heads.push_sample(head, now)
        receiver.join()
    return delays


def flat_out(middle: list[str], seconds: int) -> float:
    """The time a sample, when each burst is sent as soon as the last has been answered."""
    made = recording(seconds)
    with connected(middle, RATE) as (heads, gazes, states):
        time.sleep(0.5)
        began, stamps = time.perf_counter(), pylsl.local_clock() + made.time
        for start in range(0, len(made), BURST):
            rows = slice(start, start + BURST)
            gazes.push_chunk(made.gaze[rows], stamps[rows].tolist())
            heads.push_chunk(made.head[rows], stamps[rows].tolist())
            assert len(states.pull_chunk(30, BURST)[1]) == BURST
        return (time.perf_counter() - began) / len(made)


def measure() -> None:
    rounds = [[round_trips(middle, RATE, 10) for middle in MIDDLES.values()] for _ in range(ROUNDS)]
    bare, ours = (np.percentile(np.concatenate(delays), [50, 99]) for delays in zip(*rounds, strict=True))
    fast = round_trips(MIDDLES["`headwise stream`"], 1000, 60)
    heading("Round trip", "Median", "99th percentile", "Target", "Met")
    row("Bare relay, 120 Hz", *map(duration, bare), "", "")
    row("`headwise stream`, 120 Hz", *map(duration, ours), *verdict("twice the relay's 99th", ours[1] <= 2 * bare[1]))
    figures = map(duration, np.percentile(fast, [50, 99]))
    row("`headwise stream`, 1000 Hz for a minute", *figures, *verdict("none of 60,000 lost", len(fast) == 60_000))

    heading("Time a sample, flat out", *MIDDLES)
    for length, seconds in {"10 s": 10, "1 h": 3600}.items():
        row(length, *(duration(flat_out(middle, seconds)) for middle in MIDDLES.values()))
    row("10 h", "", duration(flat_out(MIDDLES["`headwise stream`"], 36000)))  # the relay would take two minutes more


if __name__ == "__main__":
    loopback = from_tests("live/loopback.py")
    if sys.argv[1:]:
        loopback.assert_isolated()
        {"relay": relay, "measure": measure}[sys.argv[1]]()
    else:
        done = loopback.isolated(__file__, "measure", timeout=900)
        print(done.stdout, end="")
        sys.exit(done.stderr if done.returncode else 0)
