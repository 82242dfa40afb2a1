"""Packs long columns of numbers for a page, at about a byte each. packing.js reads them."""

import base64
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headwise.recording import Floats

LARGEST = 2.0**50  # in units of the resolution, so that JavaScript holds every difference exactly
BLOCK = 2**17  # values; few enough to stay in the processor's cache


def pack(values: Floats, resolution: float) -> dict[str, Any]:
    """Round to `resolution`, and deflate each value's difference from the one before, which is mostly small.

    A difference d has the code 2d + 1, or -2d if it is negative; 0 is a missing value.
    """
    blocks, last = [], 0
    for start in range(0, len(values), BLOCK):
        units = np.divide(values[start : start + BLOCK], resolution, dtype=float).round()
        known = np.abs(units) < LARGEST
        differences = np.diff(units[known].astype(np.int64), prepend=last)
        last += int(differences.sum())
        codes = np.zeros(len(units), "<i8")
        codes[known] = 2 * np.abs(differences) + (differences >= 0)
        blocks.append(_deflated(codes))
    return {"count": len(values), "resolution": resolution, "blockSize": BLOCK, "blocks": blocks}


def _deflated(codes: NDArray[np.int64]) -> str:
    """All the lowest bytes come first, then the next, since the higher ones are nearly all zero."""
    width = math.ceil(int(codes.max(initial=1)).bit_length() / 8)
    planes = codes.view(np.uint8).reshape(-1, 8).T[:width]
    deflater = zlib.compressobj(strategy=zlib.Z_RLE)  # noise has no longer repeats to search for
    return base64.b64encode(deflater.compress(planes.tobytes()) + deflater.flush()).decode()
