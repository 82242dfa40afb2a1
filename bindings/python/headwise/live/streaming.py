"""The live loop: head and gaze in, states and events out."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import numpy as np

from headwise import tables
from headwise.classification import Classifier, Sample
from headwise.errors import HeadwiseError
from headwise.live import lsl
from headwise.live.decoding import GazeDecoder, Pose, Vector
from headwise.live.inputs import Inlet, Inputs
from headwise.live.publishing import Outlets
from headwise.live.recorder import Recorder
from headwise.outputs import StrPath
from headwise.reading import agreement
from headwise.reading.layout import Layout
from headwise.recording import Recording

NOWHERE = (math.nan,) * 3
IDLE = 0.1  # seconds between looks at the network, and at whether to stop
CLOCKS_APART = 1.0
CHECK_ROWS = 1000  # poses after which sign and frame are first checked; later ever more rarely, as it takes time
FULL_TRUST = 20


class Streamer:
    """Classifies head and gaze streams from LSL, and publishes the results. Iterate over it, or call `run`.

    Args:
        classifier: By default, one with the default settings.
        head, gaze: The names of the streams to read. By default they are found by their channels' labels.
        layout: Names the channels, for streams whose labels do not say.
        name: The streams published are NAME.State, NAME.Changes and NAME.Events.
        record: Where to save what is received, as our own CSV.
        eye_wait: For how many seconds a head pose may wait for an eye sample that is due with it.
        notify: Is told of connections and warnings, from another thread.
    """

    def __init__(
        self,
        classifier: Classifier | None = None,
        *,
        head: str = "",
        gaze: str = "",
        layout: StrPath | Layout | None = None,
        name: str = "headwise",
        record: StrPath | None = None,
        eye_wait: float = 0.002,
        notify: Callable[[str], None] = lambda message: None,
    ) -> None:
        if not 0 <= eye_wait <= 1:
            raise HeadwiseError(f"eye_wait must be from 0 to 1 second, not {eye_wait}")
        self.classifier = classifier or Classifier()
        self.events: list[dict[str, Any]] = []
        self.sample: Sample | None = None
        self._notify, self._eye_wait = notify, eye_wait
        self._inputs = Inputs(None if layout is None else Layout.load(layout), head, gaze, notify)
        self._outlets: Outlets | None = Outlets(name, self.classifier.settings)
        self._recorder = None if record is None else Recorder(Path(record), self.classifier.settings)
        self._poses: deque[Pose] = deque(maxlen=256)
        self._rows: deque[tuple[float, ...]] = deque(maxlen=10 * CHECK_ROWS)
        self._steps = 0
        self._pending: tuple[Vector, float] | None = None
        self._eye: tuple[float, ...] = (*NOWHERE, math.nan)  # the latest direction, and its time
        self._eye_period, self._trust = 0.0, FULL_TRUST
        self._failure: Exception | None = None
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="headwise-streams", daemon=True)
        self._watcher.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def __iter__(self) -> Iterator[Sample]:
        """What is known after each head pose, until `stop`. Waits for as long as no stream is there."""
        flushed = time.monotonic()
        while not self._stopping.is_set():
            head = self._inputs.head
            if head is None or head[0].lost:
                self._take_events(finish=True)
                self._stopping.wait(IDLE / 10)
            elif pulled := head[0].pull(IDLE):
                yield self._step((pulled[1], *head[1](pulled[0])))
            if self._recorder and time.monotonic() > flushed + 1:
                self._recorder.file.flush()
                flushed = time.monotonic()
        if self._failure:
            raise self._failure

    def run(self) -> None:
        for _ in self:
            pass

    def stop(self) -> None:
        """End the iteration. Any thread, or a signal handler, may call this."""
        self._stopping.set()

    def close(self) -> None:
        """Publish the movement under way, complete the recording and withdraw the streams."""
        self.stop()
        if self._outlets is None:
            return
        self._take_events(finish=True)
        if self._recorder:
            self._recorder.close()
        self._watcher.join()
        if self.sample:
            time.sleep(lsl.LINGER)
        self._outlets = self._inputs.head = self._inputs.gaze = None

    def counts(self) -> dict[str, int]:
        """How many samples the head's and the gaze's current connections have brought."""
        return {role: it[0].count for role, it in (("head", self._inputs.head), ("gaze", self._inputs.gaze)) if it}

    def seen(self) -> list[str]:
        """The numeric streams that were on the network when it was last searched."""
        return [str(stream) for _, stream in list(self._inputs.seen.values())]

    def _step(self, pose: Pose) -> Sample:
        assert self._outlets
        now, rotation, position = pose
        before = self._poses[-1] if self._poses else pose
        if now < before[0] - 0.05:
            self._poses.clear()
        self._poses.append(pose)
        self._steps += 1
        gaze = self._inputs.gaze
        eyes = list(self._eyes_until(now, before[0], *gaze)) if gaze and not gaze[0].lost else []
        # The order is that of a file's rows: earlier eye samples, the pose, and the eye sample that goes with it.
        for eye in eyes[:-1]:
            self.classifier.push_eye(eye[3], eye[:3])
        self.classifier.push_head(now, rotation, position)
        if eyes:
            self.classifier.push_eye(eyes[-1][3], eyes[-1][:3])
        elif not gaze or gaze[0].lost:  # with no eye to wait for, answers need not be late
            self._eye = (*NOWHERE, now)
            self.classifier.push_eye(now, None)
        self.sample = sample = self.classifier.sample
        self._outlets.publish(sample, now)

        self._eye = eyes[-1] if eyes else self._eye
        rows = [(before, eye) for eye in eyes[:-1]] + [(pose, self._eye)]
        for (when, turn, place), eye in rows:
            self._rows.append(row := (when, *turn, *(place or NOWHERE), *eye))
            if self._recorder:
                self._recorder.write(*row)
        self._take_events()
        return sample

    def _eyes_until(self, now: float, before: float, inlet: Inlet, decode: GazeDecoder) -> Iterator[tuple[float, ...]]:
        """The eye samples up to `now`. One that is due is waited for, unless such waits have been in vain."""
        last = self._eye[3]
        due = math.isnan(last) or last == before or now - last > 0.9 * self._eye_period
        while True:
            wait = self._eye_wait if due and self._trust > 0 else 0.0
            pulled, self._pending = self._pending or inlet.pull(wait), None
            if pulled is None or now < pulled[1] < now + CLOCKS_APART:
                self._pending = pulled
                self._trust = max(self._trust - 2, -FULL_TRUST) if due else min(self._trust + 1, FULL_TRUST)
                return
            sample, stamp = pulled
            if 0 < stamp - last < IDLE:
                self._eye_period += (stamp - last - self._eye_period) * (0.05 if self._eye_period else 1)
            last = stamp
            due = 0 < self._eye_period < now - last
            yield (*decode(sample, stamp, self._poses), stamp)
            if stamp > now:  # its clock has jumped, perhaps just before the head's
                return

    def _take_events(self, finish: bool = False) -> None:
        if finish:
            self.classifier.finish()
        ended = self.classifier._events()  # the public form builds a data frame, too slow for every sample
        if len(ended) and self._outlets:
            for event in tables.events(ended, 0.0, 0.0).to_dicts():
                self.events.append(event)
                self._outlets.publish_event(event)

    def _watch(self) -> None:
        due = float(CHECK_ROWS)
        try:
            while not self._stopping.wait(IDLE):
                self._inputs.update()
                if self._inputs.gaze and self._steps >= due:
                    due = math.inf if self._check_gaze() else 2 * self._steps
        except Exception as error:
            self._failure = error
            self.stop()

    def _check_gaze(self) -> bool:
        """Warn of a wrong clock, sign or frame, and return whether there is no more need to look."""
        rows = np.array(self._rows.copy())
        assert self._inputs.layout and self._inputs.gaze
        if np.median(np.abs(rows[-100:, 0] - rows[-100:, 11])) > CLOCKS_APART and not self._inputs.gaze[0].silent:
            self._notify("warning: head and gaze are stamped by different clocks. Stamp both with LSL's local_clock")
            return True
        judged = agreement.judge(Recording(rows[:, 0], rows[:, 1:5], rows[:, 8:11]), self._inputs.layout)
        if judged and judged.better and judged.certain:
            self._notify(f"warning: {judged.mistake()}. Give a layout that says so")
        return bool(judged and (judged.confirmed or judged.certain))
