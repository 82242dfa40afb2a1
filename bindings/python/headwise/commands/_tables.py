"""What the commands that summarise a study share: finding its files, and printing and writing its tables."""

import argparse
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from headwise.commands import _files, _printing
from headwise.errors import HeadwiseError

if TYPE_CHECKING:
    import polars as pl

    from headwise.analysis import Study

SHARED = ["agreement", "bias", "main_sequence", "pairs"]
TABLES = {"score": [*SHARED, "trials"], "fit": [*SHARED, "thresholds", "sweep"]}
TABLE_HEADERS = (b"scoring,protocol,method,", b"participant,gain,stroke")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="recordings, or folders of them, with their labels")
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="write every table there as TSV")
    parser.add_argument("--layout", help="a built-in layout's name or a TOML file (default: by the file's header)")
    parser.add_argument(
        "--min-overlap",
        type=float,
        default=0.5,
        metavar="SHARE",
        help="for event F1, the least that a pair shares of the time that either covers (default: %(default)s)",
    )


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Prints warnings without the line of code that raised them."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(
            _printing.printable(f"headwise: warning: {message}"), file=sys.stderr
        )
        yield


def recordings(names: Iterable[str]) -> list[Path]:
    """The files named and those in the folders named, less the tables that an earlier train or range left there."""
    from headwise import batch

    def is_table(file: Path) -> bool:
        with file.open("rb") as stream:
            return stream.read(30).replace(b"\t", b",").startswith(TABLE_HEADERS)

    return [file for file in batch.find(path for name in names for path in _files.expand(name)) if not is_table(file)]


def find_files(options: argparse.Namespace, command: str, *others: Path | None) -> list[Path]:
    """The recordings, once it is clear that the tables of `command`, and `others`, replace nothing to be kept."""
    from headwise import outputs
    from headwise.outputs import replacing

    if not 0 <= options.min_overlap <= 1:
        raise HeadwiseError("--min-overlap must be from 0 to 1")
    if options.output and outputs.names_a_file(options.output):
        raise HeadwiseError(f"the tables go to a folder, and {options.output} is a file")
    files = recordings(options.files)
    targets = [options.output / f"{name}.tsv" for name in TABLES[command] if options.output]
    outputs.check_targets([*targets, *others], files)
    for target in targets:
        replacing.check_replaceable(target, "a table of a study")
    if options.output and (earlier := _writers(options.output) - {command}):
        raise HeadwiseError(
            f"{options.output} holds the tables of {earlier.pop()}, and those of {command} would replace some of them. "
            "Choose another folder for the output, or remove the earlier results"
        )
    return files


def _writers(folder: Path) -> set[str]:
    """The commands whose tables are in a folder. score always writes trials, but fit may write only shared ones."""
    from headwise.outputs.replacing import is_kind

    found = {
        name for names in TABLES.values() for name in names if is_kind(folder / f"{name}.tsv", "a table of a study")
    }
    if "trials" in found:
        return {"score", "fit"} if found - set(TABLES["score"]) else {"score"}
    return {"fit"} if found else set()


def introduce(study: "Study") -> None:
    people = {block.session.participant for block in study.blocks}
    raters = sorted({rater for block in study.blocks for rater in block.raters})
    minutes = sum((block.covered[:, 1] - block.covered[:, 0]).sum() for block in study.blocks) / 60
    labels = f"rated by {', '.join(raters)}" if raters else "with no labels"
    print(_printing.printable(f"{len(people)} participant{'s' * (len(people) > 1)}, {minutes:.1f} minutes, {labels}"))
    if "truth" in raters:
        print("The labels called truth come from simulation, so these figures do not describe real people.")


def cell(name: str, decimals: int, scale: float = 1) -> "pl.Expr":
    """A mean with its standard error in brackets, where each is known."""
    import polars as pl

    def text(row: Mapping[str, float | None]) -> str:
        mean, error = (None if it is None or it != it else f"{it * scale:z.{decimals}f}" for it in row.values())
        return "-" if mean is None else f"{mean} ({error})" if error else mean

    return pl.struct(name, f"{name}_se").map_elements(text, pl.String).alias(name)


def show(title: str, table: "pl.DataFrame", decimals: int = 2) -> None:
    print(f"\n{_printing.printable(title)}\n{_printing.format_table(table, [decimals] * table.width)}")


def show_bias(title: str, bias: "pl.DataFrame") -> None:
    times = [cell(name, 1, 1000).alias(f"{name} ms") for name in ("onset", "offset", "duration")]
    table = bias.select("condition", "method", *times, cell("amplitude", 2).alias("amplitude deg"), "matched")
    show(f"{title}: detector minus the raters' union, mean (standard error)", table)


def write(folder: Path | None, tables: Mapping[str, "pl.DataFrame"]) -> None:
    from headwise import outputs
    from headwise.outputs.replacing import set_aside

    if folder:
        written = {f"{name}.tsv": table for name, table in tables.items() if len(table)}
        for name, table in written.items():
            outputs.write_table(folder / name, table, decimals=6)
        for name, table in tables.items():
            if not len(table):
                set_aside(folder / f"{name}.tsv")
        print(_printing.printable(f"Wrote {', '.join(written)} in {folder}"), file=sys.stderr)
