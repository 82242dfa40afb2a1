"""Finds the recordings among the files and folders named."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from headwise.errors import HeadwiseError

ENDINGS = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", ".txt.gz", ".parquet", ".xdf", ".xdfz", ".xdf.gz")
# How our own tables begin, so that a second run on a folder does not take them for recordings.
OUTPUT_HEADER = re.compile(
    rb"onset\Wduration|time\Wstate\Wp_gesture|file\t(seconds|participant)\t|condition\t(method|first)\t"
    rb"|scoring\Wprotocol|participant\Wgain\W"
)


def find(paths: Iterable[str | PathLike[str]]) -> list[Path]:
    """The files named, and the recordings in or below the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        for file in _recordings_in(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def is_output(path: Path) -> bool:
    """Whether a file is one of our tables. One that cannot be opened is not, so that it is reported with the rest."""
    try:
        with path.open("rb") as stream:
            return bool(OUTPUT_HEADER.match(stream.read(30)))
    except OSError:
        return False


def _recordings_in(folder: Path) -> list[Path]:
    def wanted(file: Path) -> bool:
        if any(part.startswith(".") for part in file.relative_to(folder).parts):
            return False
        return file.name.lower().endswith(ENDINGS) and file.is_file() and not is_output(file)

    files = sorted(filter(wanted, folder.rglob("*")))
    if any(file.name.endswith("_motion.tsv") for file in files) and any("_channels." in file.name for file in files):
        files = [file for file in files if file.name.endswith("_motion.tsv") or ".tsv" not in file.suffixes]
    if not files:
        raise HeadwiseError(f"{folder} holds no recordings ({', '.join(ENDINGS)})")
    return files
