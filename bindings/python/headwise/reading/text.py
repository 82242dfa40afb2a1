"""Delimited text as people save it. Polars does the parsing, a block at a time so that memory stays small."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from headwise.errors import HeadwiseError
from headwise.reading import limits
from headwise.reading.table import LINE, Table, to_numbers

BLOCK = 2**24
LINES_SEARCHED = 200
SEPARATORS = ",;\t| "
SPARE = 2  # cells read past the header's last, to tell a trailing separator from a row that is too long
NAME = re.compile(r"(?!\W*(nan|inf|true|false)\W*$).*[^\W\d_eE]", re.IGNORECASE)
BARE_VECTOR = re.compile(rb'(?<![^,\n]) ?(\([-\d][^()"\n]*,[^()"\n]*\))')


class TextTable(Table):
    """A CSV or TSV file, perhaps gzipped.

    Args:
        known: Whether some names are a header that the caller can use. Failing one, the line with most names is taken.
        names: The columns of a tab-separated file that has no header.
    """

    row_word = "line"

    def __init__(
        self, path: Path, known: Callable[[list[str]], bool] = lambda names: False, names: Sequence[str] = ()
    ) -> None:
        super().__init__(str(path), names)
        self.path, self.separator, self.header_line = path, "\t", 0
        with self._open() as stream:
            start = stream.read(2**18)
        if b"\0" in start[:1000] and start.rstrip(b"\0").count(b"\0"):
            raise HeadwiseError(f"{path} is not UTF-8 text. If it is a workbook or UTF-16, save it as CSV UTF-8")
        if not start.strip():
            raise HeadwiseError(f"{path} has no samples: the file is empty")
        self.newline = None if b"\r" in start and b"\n" not in start else "\n"
        lines = [line.decode("utf-8-sig", "replace") for line in re.split(rb"\r?\n" if self.newline else b"\r", start)]
        if not names:
            self._find_header(lines[:LINES_SEARCHED], known)
        body = "\n".join(lines[self.header_line :][:LINES_SEARCHED])
        self.decimal_comma = self.separator != "," and len(re.findall(r"\d,\d", body)) > body.count(".")
        self.bare_vectors = self.separator == "," and bool(BARE_VECTOR.search(body.encode()))

    def _find_header(self, lines: list[str], known: Callable[[list[str]], bool]) -> None:
        best = -1.0
        for number, line in enumerate(lines, 1):
            for separator in SEPARATORS:
                if separator not in line and best >= 0:
                    continue
                text = line[: csv.field_size_limit()].replace("\r", "").lstrip("# ")
                cells = [cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True))]
                count = len({cell for cell in cells if NAME.match(cell)})
                found = count > 1 and known(cells)
                score = min(count, 1.5) if separator == " " else count  # or any sentence would win
                if found or score > best:
                    best, self.names, self.separator, self.header_line = score, cells, separator, number
                if found:
                    break
            else:
                continue
            break
        while self.names and not self.names[-1]:
            self.names.pop()

    @contextmanager
    def _open(self) -> Iterator[io.BufferedIOBase]:
        try:
            with gzip.open(self.path) if self.path.suffix.lower() == ".gz" else self.path.open("rb") as stream:
                yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise HeadwiseError(f"{self.path} is not a whole gzip file: {error}") from None

    def _blocks(self, size: int) -> Iterator[tuple[bytes, int]]:
        """Runs of whole lines below the header, each with the number of its first."""
        line, total = self.header_line + 1, 0
        with self._open() as source:
            stream = source if self.newline else io.BytesIO(source.read(limits.MOST_BYTES // 32).replace(b"\r", b"\n"))
            for _ in range(self.header_line):
                stream.readline(limits.LONGEST_LINE)
            while block := stream.read(size):
                rest = stream.readline(limits.LONGEST_LINE)
                if len(rest) == limits.LONGEST_LINE:
                    raise self.fault(line + block.count(b"\n"), "the line is past the limit of 1 MB")
                block += rest
                if b'"' in block and block.count(b'"') % 2:  # the block may end inside a cell of several lines
                    for _ in range(LINES_SEARCHED):
                        block += (rest := stream.readline(limits.LONGEST_LINE))
                        if rest.count(b'"') % 2:
                            break
                if self.bare_vectors:
                    block = BARE_VECTOR.sub(rb'"\1"', block)
                if not block.endswith(b"\n"):
                    block = self._less_cut_line(block)
                yield block, line
                line += self._lines
                total += len(block)
                scale = max(self.path.stat().st_size / max(total, BLOCK), 1)  # foresees the rows of the whole file
                limits.check_size(self.name, rows=(line - self.header_line - 1) * scale, size=total)

    def _less_cut_line(self, block: bytes) -> bytes:
        """A logger that is killed stops in mid-line, where even the last number may lack digits."""
        whole, newline, last = block.rpartition(b"\n")
        separator = self.separator.encode()
        expected = (
            min(whole.rpartition(b"\n")[2].count(separator), len(self.names) - 1) if whole else len(self.names) - 1
        )
        if last.count(separator) >= expected and not last.count(b'"') % 2 and not last.endswith((b"-", b"\0")):
            return block + b"\n"
        self.skipped["cut short" if last.strip() else "empty"] += 1
        return whole + newline

    def select(self, numbers: Collection[str], others: Collection[str], rows: int | None = None) -> pl.DataFrame:
        self.skipped.clear()
        wanted = {name: str(self.index(name)) for name in (*numbers, *others)}
        floats = {wanted[name] for name in numbers} - {wanted[name] for name in others}
        parts, count = [], 0
        for block, line in self._blocks(BLOCK if rows is None else BLOCK // 4):
            part = self._read_block(block, line, wanted, floats)
            parts.append(part.with_columns(self.numbers(part[name], part[LINE]) for name in numbers))
            count += len(part)
            if rows is not None and count >= rows:
                break
        if not parts:
            schema = dict.fromkeys(wanted, pl.String) | dict.fromkeys(numbers, pl.Float64) | {LINE: pl.UInt32}
            return pl.DataFrame(schema=schema)
        return pl.concat(parts, rechunk=False)

    def _read_block(self, block: bytes, line: int, wanted: dict[str, str], floats: set[str]) -> pl.DataFrame:
        spare = [str(len(self.names) + extra) for extra in range(SPARE)]
        columns = [*dict.fromkeys(wanted.values()), *spare]
        try:
            frame = self._parse(block, columns, floats)
        except pl.exceptions.PolarsError:  # some cell is not a plain number, so read text and look closer
            try:
                frame = self._parse(block, columns, set())
            except pl.exceptions.PolarsError:
                raise self._quote_fault(block, line) from None
        self._lines = block.count(b"\n") if b'"' in block else len(frame)
        if self._lines != len(frame):
            self._check_quotes(block, line)
        frame = frame.with_row_index(LINE, line)
        for name in spare:
            if frame[name].null_count() < len(frame):
                long = frame.filter(pl.col(name).str.strip_chars() != "", ~self._lacks_digits(frame, wanted))
                if len(long):
                    hint = " Decimal commas in a comma-separated file do this." if self.separator == "," else ""
                    raise self.fault(
                        long[LINE][0], f"the row has more cells than the header's {len(self.names)}.{hint}"
                    )
        return (self._samples(frame, wanted) if self.header_line else frame).select(
            LINE, *(pl.col(it).alias(name) for name, it in wanted.items())
        )

    def _parse(self, block: bytes, columns: list[str], floats: set[str]) -> pl.DataFrame:
        schema = {str(it): pl.Float64 if str(it) in floats else pl.String for it in range(len(self.names) + SPARE)}
        return (
            pl.scan_csv(
                (self.separator * (len(schema) - 1) + "\n").encode() + block,  # the first line sets the width
                has_header=False,
                schema=schema,
                separator=self.separator,
                decimal_comma=self.decimal_comma,
                encoding="utf8-lossy",
                truncate_ragged_lines=True,
            )
            .select(columns)
            .collect()[1:]
        )

    def _quote_fault(self, block: bytes, line: int) -> HeadwiseError:
        odd = (number for number, text in enumerate(block.split(b"\n"), line) if text.count(b'"') % 2)
        return self.fault(next(odd, line), "a quotation mark is out of place or never closed")

    def _check_quotes(self, block: bytes, line: int) -> None:
        """A cell may run over several lines, but a stray quotation mark must not swallow rows."""
        for quoted in block.split(b'"')[1::2]:
            if b"\n" in quoted and quoted.count(self.separator.encode()) >= len(self.names) - 1:
                raise self._quote_fault(block, line)

    @staticmethod
    def _lacks_digits(frame: pl.DataFrame, wanted: dict[str, str]) -> pl.Expr:
        def lacks(name: str) -> pl.Expr:
            cells = pl.col(name)
            if frame[name].dtype != pl.String:
                return cells.is_null()
            return ~cells.str.contains(r"^[\s\"'(\[]*[-+\u2212]?[.,]?\d").fill_null(False)

        return pl.all_horizontal(map(lacks, set(wanted.values())))

    def _samples(self, frame: pl.DataFrame, wanted: dict[str, str]) -> pl.DataFrame:
        """Leave out rows with no number in any column used: empty ones, remarks, units and repeated headers."""
        first = frame[next(iter(wanted.values()))]
        if not (to_numbers(first) if first.dtype == pl.String else first).has_nulls():
            return frame
        lacking = self._lacks_digits(frame, wanted)
        left_out = frame.filter(lacking).drop(LINE)
        empty = len(left_out.filter(pl.all_horizontal(pl.all().cast(pl.String).str.strip_chars().fill_null("") == "")))
        self.skipped += {"empty": empty, "without numbers": len(left_out) - empty}
        return frame.filter(~lacking)
