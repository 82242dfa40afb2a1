"""The Python side of the Unity package's Python back end (PythonClassifier.cs).

C# calls these functions through pythonnet, and samples cross in a block of memory that both sides read. Run as a
program, this module prints what C# needs to start this Python in its own process.
"""

import base64
import ctypes
import functools
import importlib.util
import math
import pkgutil
import runpy
import site
import struct
import sys
import sysconfig
import traceback
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from headwise._classifier import SHAPES, STATES
from headwise.classification import METHODS, BimodalRules, Classifier
from headwise.errors import HeadwiseError
from headwise.model import Model
from headwise.native.own_classifier import OwnClassifier

ABI_VERSION = 1
ROW = struct.Struct("12d")
SAMPLE = struct.Struct("di9f2ifi")  # hw_sample
EVENT = struct.Struct("2d4i8f")  # hw_event
WAITING = struct.Struct("q")
EVENT_AT = ROW.size + SAMPLE.size
WAITING_AT = EVENT_AT + EVENT.size


class Link:
    """One classifier, and the memory that it shares with C#."""

    def __init__(self, address: int, classifier: Classifier | OwnClassifier) -> None:
        self.memory = (ctypes.c_char * (WAITING_AT + WAITING.size)).from_address(address)
        self.classifier = classifier
        self.events: deque[tuple[Any, ...]] = deque(maxlen=64)
        self.count_events()

    def count_events(self) -> None:
        own = self.classifier
        self.events += own.take_events() if isinstance(own, OwnClassifier) else own._events().tolist()
        WAITING.pack_into(self.memory, WAITING_AT, len(self.events))


_links: dict[str, Link] = {}


def _answering(function: Callable[..., None]) -> Callable[..., str | None]:
    """A fault comes back as text, since an exception that crossed into C# would outlive a domain reload."""

    @functools.wraps(function)
    def answer(*arguments: str) -> str | None:
        try:
            function(*arguments)
        except HeadwiseError as error:
            return str(error)
        except (Exception, SystemExit):
            return traceback.format_exc()
        return None

    return answer


@_answering
def start(address: str, version: str, own: str, model: str, numbers: str) -> None:
    if int(version) != ABI_VERSION:
        raise HeadwiseError("the Unity package and the Python package are from different releases")
    method, sensitivity, eye_lag, head_only, *rules = map(float, numbers.split())
    classifier = Classifier(
        method=METHODS[int(method)],
        model=None if model == "None" else Model.from_bytes(base64.b64decode(model)),
        sensitivity=sensitivity,
        eye_lag=None if math.isnan(eye_lag) else eye_lag,
        head_only=bool(head_only),
        bimodal=BimodalRules(*rules),
    )
    _links[address] = Link(int(address), OwnClassifier(_find(own)(), classifier) if own else classifier)


def _find(name: str) -> Any:
    """A file is run afresh each time, so that an edit takes effect at the next Play."""
    place, _, member = name.rpartition(":")
    if not place:
        raise HeadwiseError(f'name a classifier as "module:Class" or "path/to/file.py:Class", not "{name}"')
    if not place.endswith(".py"):
        return pkgutil.resolve_name(name)
    if not Path(place).is_file():
        raise HeadwiseError(f"there is no file {Path(place).resolve()}")
    if (folder := str(Path(place).resolve().parent)) not in sys.path:
        sys.path.append(folder)
    if member not in (members := runpy.run_path(place)):
        raise HeadwiseError(f"{place} does not define {member}")
    return members[member]


@_answering
def push(address: str) -> None:
    link = _links[address]
    row = ROW.unpack_from(link.memory)
    position, gaze = (None if math.isnan(values[0]) else values for values in (row[5:8], row[8:11]))
    link.classifier.push(row[0], row[1:5], gaze, position, row[11])
    time, state, *measures, shape, strokes, direction, head_only = link.classifier.sample
    fields = time, STATES.index(str(state)), *measures, SHAPES.index(str(shape)), strokes, direction, head_only
    SAMPLE.pack_into(link.memory, ROW.size, *fields)
    link.count_events()


@_answering
def take_event(address: str) -> None:
    link = _links[address]
    EVENT.pack_into(link.memory, EVENT_AT, *link.events.popleft())
    link.count_events()


@_answering
def finish(address: str) -> None:
    _links[address].classifier.finish()
    _links[address].count_events()


@_answering
def stop(address: str) -> None:
    del _links[address]


def _describe() -> None:
    pythonnet = importlib.util.find_spec("pythonnet")
    if pythonnet is None or pythonnet.origin is None:
        sys.exit("pythonnet is not installed. Run: pip install pythonnet")
    base, (major, minor) = Path(sys.base_prefix), sys.version_info[:2]
    folder = Path(sysconfig.get_config_var("LIBDIR") or base)
    names = f"libpython{major}.{minor}.so.1.0", f"libpython{major}.{minor}.dylib"
    candidates = [base / f"python{major}{minor}.dll", *(at / name for at in (folder, base / "lib") for name in names)]
    library = next(filter(Path.is_file, candidates), None)
    if library is None:
        sys.exit("this Python has no shared library (libpython), so it cannot run inside another program")
    sites = [path for path in (*site.getsitepackages(), site.getusersitepackages()) if path in sys.path]
    set_up = f"import site, sys; sys.path[:] = {sys.path!a}; sys.executable = {sys.executable!a}; "
    set_up += f"list(map(site.addsitedir, {sites!a}))"
    print(Path(pythonnet.origin).parent / "runtime/Python.Runtime.dll", library, base, set_up, sep="\n")


if __name__ == "__main__":
    _describe()
