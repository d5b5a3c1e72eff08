"""Reads CSV and its relatives. The first rows settle the layout, and pandas parses the rest."""

import io
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from courseware.refusals import Invalid
from courseware.tables import limits, quotes
from courseware.tables.columns import Column, NumberColumn, TextColumn
from courseware.tables.decoding import decode
from courseware.tables.headers import Header, extent, find_header
from courseware.tables.numerals import decimal_mark, is_numeral
from courseware.tables.separators import Head, split_head
from courseware.tables.table import Request, Table
from courseware.tables.wording import quoted, tidy

HEAD_BYTES = 2_000_000
LINE_END = re.compile(rb"[\r\n]")
# Excel can pad a file with empty rows down to the bottom of its sheet.
SPARE_ROWS = 2**20
# Of a column that nobody asked for, one byte is enough to tell whether its row is empty.
UNREAD = "S1"


def read_delimited(data: bytes, request: Request) -> Table:
    text = _text(data if request.preview_rows is None else _beginning(data))
    head = split_head(text[:HEAD_BYTES], request.columns)
    if not head.rows and text:
        raise Invalid("This file does not hold a table: its first line is too long.")
    header = find_header(head.rows, request.columns)
    positions = header.positions(request.columns)
    start = len(text[: head.ends[header.index]].encode())
    body = Body(text.encode()[start:], head, header, request)
    del text
    frame = body.parse(set(positions.values()), {positions[name] for name in request.numeric})
    kept = body.kept(frame)
    rows = kept + body.first_row
    # Files with semicolons come from countries where 1.234 is over a thousand.
    point_is_decimal = head.separator != ";"
    columns = {
        name: _column(header.names[position], rows, frame[position].to_numpy()[kept], point_is_decimal)
        for name, position in positions.items()
    }
    return Table(list(header.names.values()), columns, rows, header.index + 1)


@dataclass(frozen=True)
class Body:
    """The rows under the header."""

    data: bytes
    head: Head
    header: Header
    request: Request

    @property
    def first_row(self) -> int:
        return self.header.index + 2

    @property
    def sample(self) -> list[list[str]]:
        return self.head.rows[self.header.index + 1 :]

    def parse(self, wanted: set[int], numeric: set[int]) -> pd.DataFrame:
        """Every row, empty ones too, so that a row's place in the frame gives its number."""
        named = len(self.header.cells)
        for row, cells in enumerate(self.sample, self.first_row):
            if len(cells) > named and extent(cells) > extent(self.header.cells):
                raise self._too_long(row, len(cells))
        width = max([named, *map(len, self.sample)])
        # Not "category", with which pandas turns 007 into 7.
        types: dict[int, Any] = dict.fromkeys(range(width), UNREAD) | dict.fromkeys(wanted, object)
        if numeric and (mark := self._decimal_mark(numeric)):
            try:
                frame = self._read(types | dict.fromkeys(numeric, np.float64), mark)
                if not any(np.isinf(frame[position]).any() for position in numeric):
                    return frame
            except ValueError:
                # As text, the cell that stopped pandas is either understood or named.
                pass
        return self._read(types, ".")

    def kept(self, frame: pd.DataFrame) -> NDArray[np.int64]:
        """The places of the rows that hold anything."""
        columns = [cells.to_numpy() for _, cells in frame.items()]
        for position in range(len(self.header.cells), len(columns)):
            if (beyond := _is_filled(columns[position])).any():
                raise self._too_long(self.first_row + int(beyond.argmax()), position + 1)
        empty = np.ones(len(frame), dtype=np.bool_)
        # Text is the slowest to look at, so it goes last, when few rows are still in doubt.
        for cells in sorted(columns, key=lambda cells: cells.dtype == object):
            if empty.any():
                empty[empty] = ~_is_filled(cells[empty])
        kept = np.flatnonzero(~empty)
        if self.request.preview_rows is not None:
            return kept[: self.request.preview_rows]
        limits.check_rows(len(kept), self.request.max_rows)
        if len(frame) > self._most_rows(frame.shape[1]):
            raise Invalid(f"The table is too large: more than {len(frame) - 1:,} rows of {frame.shape[1]:,} cells.")
        if b'"' in self.data and len(frame) < self.data.count(b"\n"):
            quotes.check_quotes(self.data, separator=self.head.separator, first_row=self.first_row)
        return kept

    def _most_rows(self, width: int) -> int:
        # Python's csv module on Windows can put an empty row after every row.
        if self.request.preview_rows is not None:
            return 2 * self.request.preview_rows + limits.HEAD_ROWS
        return min(2 * self.request.max_rows + SPARE_ROWS, limits.MAX_CELLS // width)

    def _read(self, types: dict[Any, Any], mark: str) -> pd.DataFrame:
        try:
            # With `usecols`, pandas would let a row with too many cells pass, and its values would be misread.
            return pd.read_csv(
                io.BytesIO(self.data or b"\n"),
                sep=self.head.separator,
                header=None,
                names=list(types),
                index_col=False,
                dtype=types,
                decimal=mark,
                keep_default_na=False,
                na_values={position: [""] for position, kind in types.items() if kind is np.float64},
                skip_blank_lines=False,
                skipinitialspace=True,
                nrows=self._most_rows(len(types)) + 1,
            )
        except pd.errors.ParserError as error:
            if long := re.search(r"in line (\d+), saw (\d+)", str(error)):
                raise self._too_long(self.first_row + int(long[1]) - 1, int(long[2])) from None
            if open_quote := re.search(r"inside string starting at row (\d+)", str(error)):
                raise quotes.unclosed(self.first_row + int(open_quote[1])) from None
            raise Invalid(f"The file cannot be read as a table. {str(error).strip()}") from None

    def _sampled(self, position: int) -> list[str]:
        return [text for cells in self.sample if position < len(cells) and (text := tidy(cells[position]))]

    def _decimal_mark(self, numeric: set[int]) -> str | None:
        """The mark with which pandas may read these columns, if the first rows leave no doubt."""
        samples = [self._sampled(position) for position in numeric]
        usual = None if self.head.separator == ";" else "."
        marks = {decimal_mark(texts) or usual for texts in samples}
        if len(marks) > 1 or not all(texts and all(map(is_numeral, texts)) for texts in samples):
            return None
        return marks.pop()

    def _too_long(self, row: int, cells: int) -> Invalid:
        return Invalid(
            f"Row {row} has {cells:,} cells, but the header in row {self.header.index + 1} has "
            f"{len(self.header.cells):,}. A value that contains {quoted(self.head.separator)} must be in quotes.",
            row=row,
        )


def _beginning(data: bytes) -> bytes:
    # Cutting at an even offset beside a line end splits no character, in any encoding.
    line_end = LINE_END.search(data, HEAD_BYTES)
    return data[: line_end.start() + line_end.start() % 2] if line_end else data


def _text(data: bytes) -> str:
    text = decode(data)
    # Binary files are full of NULs from the start. Text has at most a few, as padding.
    if text is None or "\0" in text[:4]:
        raise Invalid('The file is not a workbook, nor text in a known encoding. Save it as "CSV UTF-8" or .xlsx.')
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # pandas would end a cell at a NUL. DOS programs end a file with Ctrl-Z.
    return text.replace("\0", " ").removesuffix("\x1a")


def _is_filled(cells: NDArray) -> NDArray[np.bool_]:
    if cells.dtype.kind == "f":
        return ~np.isnan(cells)
    if cells.dtype.kind == "S":
        return cells != b""
    codes, texts = pd.factorize(cells)
    return np.array([bool(tidy(text)) for text in texts.tolist()], dtype=np.bool_)[codes]


def _column(name: str, rows: NDArray[np.int64], cells: NDArray, point_is_decimal: bool) -> Column:
    if cells.dtype.kind == "f":
        return NumberColumn(name, rows, cells)
    codes, texts = pd.factorize(cells)
    return TextColumn.of(name, rows, codes, texts.tolist(), point_is_decimal=point_is_decimal)
