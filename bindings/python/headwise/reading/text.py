"""Delimited text as people save it. Polars does the parsing, a block at a time so that memory stays small."""

import csv
import gzip
import io
import itertools
import re
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl

from headwise.errors import HeadwiseError
from headwise.reading import limits
from headwise.reading.table import LINE, Table, to_numbers

BLOCK = 2**23
LINES_SEARCHED = 200
SEPARATORS = ",;\t| "
SPARE = 2  # cells read past the header's last, to tell a trailing separator from a row that is too long
NAME = re.compile(r"(?!\W*(nan|inf|true|false)\W*$).*[^\W\d_eE]", re.IGNORECASE)
TOTALS = re.compile(rb'"?(total|sum|mean|average)s?\b(?![-_.])', re.IGNORECASE)
BARE_VECTOR = re.compile(rb'(?<![^,\n]) ?(\([-\d][^()"\n]*,[^()"\n]*\))')
Types = dict[str, type[pl.DataType]]


class TextTable(Table):
    """A CSV or TSV file, perhaps gzipped.

    Args:
        known: Whether some names are a header that the caller can use. Failing one, the line with most names is taken.
        names: The columns of a tab-separated file that has no header.
        samples: Whether a row without any number is a remark, to be left out. If not, a file with no header keeps
            even its empty rows, since their count may be its clock.
    """

    row_word = "line"

    def __init__(
        self,
        path: Path,
        known: Callable[[list[str]], bool] = lambda names: False,
        names: Sequence[str] = (),
        *,
        samples: bool = True,
    ) -> None:
        super().__init__(str(path), names)
        self.path, self.separator, self.header_line = path, "\t", 0
        self.samples = samples
        with self._open() as stream:
            start = stream.read(2**18)
        if start.rstrip(b"\0")[:1000].count(b"\0") > 3 or start[:1000].decode(errors="replace").count("\ufffd") > 300:
            raise HeadwiseError(f"{path} is not UTF-8 text. If it is a workbook or UTF-16, save it as CSV UTF-8")
        if not start.strip():
            raise HeadwiseError(f"{path} has no samples: the file is empty")
        self.newline = None if b"\r" in start and b"\n" not in start else "\n"
        first = start.split(b"\n" if self.newline else b"\r", LINES_SEARCHED + 20)[: LINES_SEARCHED + 20]
        lines = b"\n".join(first).decode("utf-8-sig", "replace").replace("\r", "").split("\n")
        if not names:
            self._find_header(lines[:LINES_SEARCHED], known)
        body = "\n".join(lines[self.header_line :][:20])
        self.first_row = body.partition("\n")[0].split(self.separator)
        self.decimal_comma = self.separator != "," and len(re.findall(r"\d,\d", body)) > body.count(".")
        self.bare_vectors = self.separator == "," and "(" in body and bool(BARE_VECTOR.search(body.encode()))

    def _find_header(self, lines: list[str], known: Callable[[list[str]], bool]) -> None:
        best = -1.0
        for number, line in enumerate(lines, 1):
            for separator in SEPARATORS:
                if separator not in line and best >= 0:
                    continue
                text = line[: csv.field_size_limit()].lstrip("# ")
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
            with self.path.open("rb") as self.file:
                yield gzip.GzipFile(fileobj=self.file) if self.path.suffix.lower() == ".gz" else self.file
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise HeadwiseError(f"{self.path} is not a whole gzip file: {error}") from None

    def _blocks(self, size: int) -> Iterator[bytes]:
        """Runs of whole lines below the header."""
        with self._open() as source:
            stream = source if self.newline else io.BytesIO(source.read(limits.MOST_BYTES // 32).replace(b"\r", b"\n"))
            for _ in range(self.header_line):
                stream.readline(limits.LONGEST_LINE)
            while block := stream.read(size):
                block += (rest := stream.readline(limits.LONGEST_LINE))
                if len(rest) == limits.LONGEST_LINE:
                    raise HeadwiseError(f"{self.name} has a line past the limit of 1 MB")
                if (
                    self._quotes_cells(block) and block.count(b'"') % 2
                ):  # the block may end inside a cell of several lines
                    for _ in range(LINES_SEARCHED):
                        block += (rest := stream.readline(limits.LONGEST_LINE))
                        if rest.count(b'"') % 2:
                            break
                if self.bare_vectors:
                    block = BARE_VECTOR.sub(rb'"\1"', block)
                yield self._less_totals(block if block.endswith(b"\n") else self._less_cut_line(block))

    def _less_cut_line(self, block: bytes) -> bytes:
        """A logger that is killed stops in mid-line, where even the last number may lack digits."""
        whole, newline, last = block.rpartition(b"\n")
        separator, before = self.separator.encode(), whole.rpartition(b"\n")[2]
        expected = min(before.count(separator) or len(self.names), len(self.names) - 1)
        if last.count(separator) >= expected and not last.count(b'"') % 2 and not last.endswith((b"-", b"\0")):
            return block + b"\n"
        self.skipped["cut short" if last.strip() else "empty"] += 1
        return whole + newline

    def _less_totals(self, block: bytes) -> bytes:
        """A spreadsheet's closing row of sums would pass for a sample."""
        *_, before, last = [b"", b"", *block[-(2**14) :].rstrip().split(b"\n")]
        if not before or TOTALS.match(before) or not TOTALS.match(last):
            return block
        self.skipped["of totals"] += 1
        return block[: block.rindex(last)]

    def select(
        self, numbers: Collection[str], others: Collection[str], rows: int | None = None, exact: Collection[str] = ()
    ) -> pl.DataFrame:
        self.skipped.clear()
        self.short_lines.clear()
        wanted = {name: str(self.index(name)) for name in (*numbers, *others)}
        types: Types = dict.fromkeys((wanted[name] for name in numbers), pl.Float64)
        types |= {wanted[name]: self._exact_type(int(wanted[name])) for name in exact}
        types |= {wanted[name]: pl.String for name in others if name not in exact}
        parts, line, size = [], self.header_line + 1, 0
        for block in self._blocks(BLOCK):
            part, line = self._read_block(block, line, wanted, types)
            parts.append(part.with_columns(self.numbers(part[name], part[LINE]) for name in numbers))
            size += len(block)
            whole = self.path.stat().st_size / self.file.tell()  # the part read so far foretells the rest
            limits.check_size(self.name, rows=(line - self.header_line - 1) * whole, size=int(size * whole))
            if rows is not None and line > rows:
                break
        if not parts:
            schema = {LINE: pl.UInt32} | {name: pl.Float64 if name in numbers else pl.String for name in wanted}
            return pl.DataFrame(schema=schema)
        return pl.concat(parts, how="vertical_relaxed", rechunk=False)

    def _exact_type(self, index: int) -> type[pl.DataType]:
        """The fastest type that holds a column's first cell without loss. A block that it fails comes as text."""
        cell = self.first_row[index] if index < len(self.first_row) else ""
        if re.fullmatch(r"-?\d{1,7}[.,]\d+", cell):
            return pl.Float64
        return pl.Int64 if re.fullmatch(r"-?[1-9]\d*", cell) else pl.String

    def _read_block(self, block: bytes, line: int, wanted: dict[str, str], types: Types) -> tuple[pl.DataFrame, int]:
        """A block's samples, and the number of the line after it."""
        spare = [str(len(self.names) + extra) for extra in range(SPARE)]
        columns = [*dict.fromkeys(wanted.values()), *spare]
        try:
            frame = self._parse(block, columns, types)
        except pl.exceptions.PolarsError:  # some cell is not a plain number, so read text and look closer
            try:
                frame = self._parse(block, columns, {})
            except pl.exceptions.PolarsError:
                raise self._quote_fault(block, line) from None
        lines = block.count(b"\n") if b'"' in block else len(frame)
        plain_lines = lines == len(frame)
        if plain_lines:
            frame = frame.with_row_index(LINE, line)
        else:
            frame = frame.insert_column(0, pl.Series(LINE, self._row_starts(block, line, len(frame)), pl.UInt32))
        if self.header_line or self.samples:
            frame = self._samples(frame, wanted)
        for name in spare:
            if frame[name].count() and len(long := frame.filter(pl.col(name).str.strip_chars() != "")):
                hint = " Decimal commas in a comma-separated file do this." * (self.separator == ",")
                raise self.fault(long[LINE][0], f"the row has more cells than the header's {len(self.names)}.{hint}")
        if plain_lines and (numbers := [int(it) for it, kind in types.items() if kind != pl.String]):
            self._note_short_rows(block, line, frame, max(numbers))
        return frame.select(LINE, *(pl.col(it).alias(name) for name, it in wanted.items())), line + lines

    def _parse(self, block: bytes, columns: list[str], types: Types) -> pl.DataFrame:
        schema = {str(it): types.get(str(it), pl.String) for it in range(len(self.names) + SPARE)}
        table = pl.scan_csv(
            block,
            has_header=False,
            schema=schema,
            separator=self.separator,
            quote_char='"' if self._quotes_cells(block) else None,
            decimal_comma=self.decimal_comma,
            encoding="utf8-lossy",
            truncate_ragged_lines=True,
            missing_columns="insert",
            extra_columns="ignore",
        )
        return table.select(columns).collect()

    def _quotes_cells(self, block: bytes) -> bool:
        """Whether quotation marks enclose cells, rather than stand for inches within one."""
        return b'"' in block and (block[:1] == b'"' or b'\n"' in block or f'{self.separator}"'.encode() in block)

    def _note_short_rows(self, block: bytes, line: int, frame: pl.DataFrame, last_number: int) -> None:
        """Polars reads a cell that is not there as an empty one, but the cells before it may have shifted."""
        if (last := frame[str(last_number)]).has_nulls():
            suspects = frame[LINE].to_numpy()[last.is_null().to_numpy()]
            ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
            spans = zip(np.append(-1, ends)[suspects - line].tolist(), ends[suspects - line].tolist(), strict=True)
            separator = ord(self.separator)
            cells = [block.count(separator, start + 1, end) for start, end in spans]
            self.short_lines += suspects[np.less(cells, len(self.names) - 1)].tolist()

    def _quote_fault(self, block: bytes, line: int) -> HeadwiseError:
        odd = (number for number, text in enumerate(block.split(b"\n"), line) if text.count(b'"') % 2)
        return self.fault(next(odd, line), "a quotation mark is out of place or never closed")

    def _row_starts(self, block: bytes, line: int, rows: int) -> list[int]:
        """The line of each row, where a cell runs over several. A stray quotation mark must not swallow rows."""
        quotes = itertools.accumulate((text.count(b'"') for text in block.split(b"\n")[:-2]), initial=0)
        starts = [number for number, count in enumerate(quotes, line) if count % 2 == 0]
        cells = (quoted.count(ord(self.separator)) for quoted in block.split(b'"')[1::2] if b"\n" in quoted)
        if len(starts) != rows or max(cells, default=0) >= len(self.names) - 1:
            raise self._quote_fault(block, line)
        return starts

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
        blank = pl.all_horizontal(pl.exclude(LINE).cast(pl.String).str.strip_chars().fill_null("") == "")
        lacking = self._lacks_digits(frame, wanted) if self.samples else blank
        left_out = frame.filter(lacking)
        empty = len(left_out.filter(blank))
        self.skipped += {"empty": empty, "without numbers": len(left_out) - empty}
        return frame.filter(~lacking)
