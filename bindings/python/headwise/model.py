"""A HeadBoost model and its file. The core alone judges whether a file is sound."""

import struct
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from headwise import features
from headwise._classifier import Core
from headwise.errors import HeadwiseError
from headwise.forest import NODE, Forest
from headwise.preface import PREFACE, with_preface

SHIPPED = Path(__file__).parent / "shipped" / "headboost.hwm"
LARGEST_FILE = 64 * 2**20
_MAGIC, _VERSION = b"HWBM", 1
_HEADER = struct.Struct("<HHIIIf4f")


class Thresholds(NamedTuple):
    """A gesture begins once the margin has been above `enter_margin` by `enter_evidence` margin-seconds in all,
    and ends likewise below `leave_margin`. All zeros is a plain threshold at a probability of 0.5."""

    enter_margin: float = 0.0
    enter_evidence: float = 0.0
    leave_margin: float = 0.0
    leave_evidence: float = 0.0


@dataclass(frozen=True, eq=False)
class Model:
    """
    Attributes:
        features: The trees' inputs, in order.
        window: Steps of 8 ms over which the paper's features are taken, 8 to 64.
        stride: The trees run on every step, every second or every fourth. Lags are multiples of it.
    """

    features: tuple[str, ...]
    forest: Forest = field(default_factory=Forest)
    thresholds: Thresholds = field(default_factory=Thresholds)
    window: int = 64
    stride: int = 1

    def to_bytes(self) -> bytes:
        forest = self.forest
        sizes = len(self.features), forest.trees, len(forest.nodes)
        body = (
            _HEADER.pack(self.window, self.stride, *sizes, forest.base_margin, *self.thresholds)
            + np.array([features.encode(name) for name in self.features], "<u2").tobytes()
            + forest.nodes.tobytes()
        )
        return with_preface(_MAGIC, _VERSION, body)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        Core()._load(data)
        window, stride, inputs, trees, nodes, base_margin, *thresholds = _HEADER.unpack_from(data, PREFACE.size)
        pairs = np.frombuffer(data, "<u2", 2 * inputs, PREFACE.size + _HEADER.size).reshape(-1, 2)
        forest = Forest(np.frombuffer(data, NODE, nodes, len(data) - nodes * NODE.itemsize), trees, base_margin)
        names = tuple(features.decode(code, lag) for code, lag in pairs.tolist())
        return cls(names, forest, Thresholds(*thresholds), window, stride)

    @classmethod
    def load(cls, path: str | PathLike[str] = SHIPPED) -> "Model":
        """Read a model file; by default, the shipped one."""
        try:
            with Path(path).open("rb") as file:
                data = file.read(LARGEST_FILE + 1)
            if len(data) > LARGEST_FILE:
                raise HeadwiseError(f"a model file is at most {LARGEST_FILE >> 20} MiB")
            return cls.from_bytes(data)
        except HeadwiseError as error:
            raise HeadwiseError(f"{path}: {error}") from None
        except OSError as error:
            raise HeadwiseError(f"{path}: {error.strerror}") from None

    def margins(self, rows: ArrayLike) -> NDArray[np.float32]:
        """The log-odds of a gesture for each row of inputs, from the core."""
        core = Core()
        core._load(self.to_bytes())
        return core._margins(np.ascontiguousarray(rows, np.float32))
