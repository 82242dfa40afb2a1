"""Saves what was pushed as our own CSV, row by row, so that a crash loses only the last moment."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from headwise import outputs
from headwise.errors import HeadwiseError

HEADER = "time,head_qx,head_qy,head_qz,head_qw,head_x,head_y,head_z,gaze_x,gaze_y,gaze_z,gaze_time\n"


class Recorder:
    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        if path.suffix.lower() not in (".csv", ".txt"):
            raise HeadwiseError(f"a live recording is plain CSV, so {path} should end in .csv")
        self.paths = path, outputs.sidecar_path(path)
        for taken in filter(Path.exists, self.paths):
            raise HeadwiseError(f"{taken} exists already. Choose another name for the recording")
        outputs.write_text(self.paths[1], json.dumps(outputs.stamp(settings), indent=2) + "\n")
        self.file = path.open("x", encoding="utf-8", newline="\n")
        self.file.write(HEADER)
        self.rows = 0

    def write(self, *values: float) -> None:
        self.file.write(",".join(map(repr, values)).replace("nan", "") + "\n")
        self.rows += 1

    def close(self) -> None:
        self.file.close()
        for path in () if self.rows else self.paths:  # an empty recording would only block its name
            path.unlink(missing_ok=True)
