"""Where an output may go, and how it gets there whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from headwise.errors import HeadwiseError

StrPath = str | os.PathLike[str]
TABLE_ENDINGS = (".tsv", ".csv", ".txt", ".tsv.gz", ".csv.gz", ".txt.gz", ".parquet")
PAGE_ENDINGS = (".html", ".htm")


@contextmanager
def atomic(path: StrPath) -> Iterator[Path]:
    """Yields a temporary path to write to, which replaces `path` only if the block succeeds."""
    _refuse_dash(path)
    if Path(path).is_dir():
        raise HeadwiseError(f"{path} is a folder, so a file cannot be written there")
    if is_device(path):
        yield Path(path)
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{os.urandom(4).hex()}.{target.name[-100:]}")
    try:
        yield temporary
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        try:
            temporary.replace(target)
        except PermissionError:
            raise HeadwiseError(f"{path} cannot be replaced. Is it open in another program?") from None
    finally:
        temporary.unlink(missing_ok=True)


def is_device(path: StrPath) -> bool:
    """A pipe, or the like of /dev/stdout even when that leads to a file, is written to and never replaced."""
    return Path(path).exists() and (not Path(path).is_file() or Path(path).parent in (Path("/dev"), Path("/dev/fd")))


def write_text(path: StrPath, *texts: str) -> None:
    with atomic(path) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(texts)


def _identity(path: StrPath) -> object:
    """The same for all names of one file, whether they differ by links or by letter case."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.normcase(Path(path).resolve())
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(Path(path).resolve())


def check_targets(targets: Iterable[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """Refuse, before any work is done, outputs that would replace an input or each other."""
    taken = {_identity(path): "is also an input" for path in inputs if path}
    for target in filter(None, targets):
        _refuse_dash(target)
        if (identity := _identity(target)) in taken:
            raise HeadwiseError(f"{target} {taken[identity]}. Choose another name for the output")
        taken[identity] = "would be written twice"


def _refuse_dash(path: StrPath) -> None:
    if Path(path).parts[:1] == ("-",):
        raise HeadwiseError("- does not stand for standard output here. Name a file, such as /dev/stdout")


def names_a_file(path: StrPath) -> bool:
    """Whether a name that was given for a folder was meant for a file."""
    endings = (*TABLE_ENDINGS, *PAGE_ENDINGS, ".pdf", ".xlsx", ".xls", ".json")
    return not Path(path).is_dir() and (Path(path).exists() or Path(path).name.lower().endswith(endings))


def check_endings(*, tables: Iterable[StrPath | None] = (), pages: Iterable[StrPath | None] = ()) -> None:
    """Refuse names that promise another format than the one that would be written."""
    for paths, endings in ((tables, TABLE_ENDINGS), (pages, PAGE_ENDINGS)):
        for path in map(Path, filter(None, paths)):
            if path.suffix and not path.name.lower().endswith(endings) and not is_device(path):
                raise HeadwiseError(f"{path} cannot be written as {path.suffix}. End its name in {', '.join(endings)}")
