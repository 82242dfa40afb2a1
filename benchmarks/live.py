"""Times `headwise stream` against a bare LSL relay, and holds it at 1000 Hz for a minute. Linux only.

Everything runs on loopback, in a network namespace of its own.
"""

import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np

sys.path[0] = str(Path(__file__).resolve().parents[1] / "tests")  # in place of this folder, whose names would hide it

ROUNDS = 4  # the two take turns, so that a busy moment does not count against one


def relay():
    """Passes each head sample on and does nothing else. It takes the gaze too, as any classifier must."""
    import pylsl

    outlet = pylsl.StreamOutlet(pylsl.StreamInfo("headwise.State", "HeadState", 3, 0, "double64", "relay"))
    gaze, head = (pylsl.StreamInlet(pylsl.resolve_byprop("name", name)[0]) for name in ("Gaze", "Head"))
    gaze.open_stream()
    while True:
        sample, stamp = head.pull_sample(0.1)
        if sample:
            gaze.pull_sample(0.0)
            outlet.push_sample(sample[:3], stamp)


def round_trips(middle, rate, seconds):
    """Sends a simulated person through `middle`, and returns the delay of each state that comes back."""
    import pylsl
    from reading.logs import person

    made = person(seconds, rate)
    outlets = []
    for name, labels in (("Head", [f"Rot{it}" for it in "XYZW"]), ("Gaze", [f"GazeDirection{it}" for it in "XYZ"])):
        info = pylsl.StreamInfo(name, name, len(labels), rate, "double64", name)
        info.set_channel_labels(labels)
        outlets.append(pylsl.StreamOutlet(info))
    process = subprocess.Popen([sys.executable, *middle], stderr=subprocess.DEVNULL)
    inlet = pylsl.StreamInlet(pylsl.resolve_byprop("name", "headwise.State", timeout=30)[0], recover=False)
    inlet.open_stream(30)
    assert all(outlet.wait_for_consumers(30) for outlet in outlets)
    delays = []

    def receive():
        while len(delays) < len(made) and (stamp := inlet.pull_sample(5)[1]):
            delays.append(pylsl.local_clock() - stamp)

    receiver = threading.Thread(target=receive)
    receiver.start()
    rows = list(zip(made.time.tolist(), made.head.tolist(), made.gaze.tolist(), strict=True))
    start = pylsl.local_clock() + 0.5
    for due, head, gaze in rows:
        time.sleep(max(start + due - pylsl.local_clock(), 0))
        now = pylsl.local_clock()
        outlets[1].push_sample(gaze, now)
        outlets[0].push_sample(head, now)
    receiver.join()
    process.send_signal(signal.SIGTERM)
    process.wait()
    return delays


def measure():
    middles = {"bare relay": [__file__, "relay"], "headwise stream": ["-m", "headwise", "stream"]}
    delays = {name: [] for name in middles}
    for _ in range(ROUNDS):
        for name, middle in middles.items():
            delays[name] += round_trips(middle, 120, 12)
    figures = {name: np.percentile(it, [50, 99]) * 1000 for name, it in delays.items()}
    ratio = figures["headwise stream"][1] / figures["bare relay"][1]
    fast = round_trips(middles["headwise stream"], 1000, 60)
    print("| Measure | Result | Target | Met |\n|---|---|---|---|")
    for name, (median, high) in figures.items():
        print(f"| Round trip at 120 Hz, {name} | median {median:.2f} ms, p99 {high:.2f} ms | | |")
    print(f"| p99 against the relay's | {ratio:.2f} times | at most 2 | {'yes' if ratio <= 2 else 'NO'} |")
    result = f"{len(fast):,} of 60,000 states, p99 {np.percentile(fast, 99) * 1000:.2f} ms"
    print(f"| 1000 Hz for a minute | {result} | none lost | {'yes' if len(fast) == 60_000 else 'NO'} |")


if __name__ == "__main__":
    from live.loopback import assert_isolated, isolated

    if sys.argv[1:]:
        assert_isolated()
        {"relay": relay, "measure": measure}[sys.argv[1]]()
    else:
        done = isolated(__file__, "measure", timeout=600)
        print(done.stdout, end="")
        sys.exit(done.stderr if done.returncode else 0)
