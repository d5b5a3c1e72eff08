"""Reads Excel workbooks, and chooses the sheet."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from courseware.refusals import Invalid
from courseware.tables import archives, limits
from courseware.tables.columns import Column, NumberColumn, TextColumn, number_text
from courseware.tables.headers import Header, find_header
from courseware.tables.table import Request, Table
from courseware.tables.wording import folded, listed, quoted, tidy


def read_workbook(data: bytes, request: Request, sheet: str | None) -> Table:
    is_zipped = data.startswith(archives.SIGNATURE)
    with _refusing_damage():
        beginnings = (
            archives.beginnings(data, rows=limits.HEAD_ROWS + (request.preview_rows or 0)) if is_zipped else data
        )
        book = CalamineWorkbook.from_filelike(io.BytesIO(beginnings))
        sheets = _sheet_names(book, shown_only=True)
        name, header = _choose(book, sheets, request.columns) if sheet is None else _named(book, sheet, request.columns)
        positions = header.positions(request.columns)
        if is_zipped and request.preview_rows is None:
            archives.check_extents(data)
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        numbers: list[int] = []
        cells: dict[int, list[Any]] = {position: [] for position in positions.values()}
        for number, row in islice(enumerate(_rows(book, name), 1), header.index + 1, None):
            if len(numbers) == request.preview_rows:
                break
            if any(not isinstance(cell, str) or tidy(cell) for cell in row):
                numbers.append(number)
                for position, column in cells.items():
                    column.append(row[position])
                if len(numbers) > request.max_rows and request.preview_rows is None:
                    limits.check_rows(len(numbers), request.max_rows)
        if is_zipped and request.as_shown and any(float in map(type, column) for column in cells.values()):
            _pad(data, name, numbers, cells)
    rows = np.array(numbers, dtype=np.int64)
    columns = {key: _column(header.names[position], rows, cells[position]) for key, position in positions.items()}
    return Table(list(header.names.values()), columns, rows, header.index + 1, name, sheets)


def _pad(data: bytes, sheet: str, numbers: list[int], cells: dict[int, list[Any]]) -> None:
    """A registrar's id is often a number in the format 00000000, and calamine reads no formats."""
    from openpyxl import load_workbook

    places = {number: place for place, number in enumerate(numbers)}
    with warnings.catch_warnings(action="ignore"):
        rows: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=True)[sheet]
        # A sheet's stated size can be wrong.
        rows.reset_dimensions()
        for number, row in enumerate(rows.iter_rows(max_row=numbers[-1], max_col=max(cells) + 1), 1):
            for position, column in cells.items() if number in places else ():
                cell = row[position]
                if type(cell.value) is int and re.fullmatch("00+", cell.number_format):
                    column[places[number]] = str(cell.value).zfill(len(cell.number_format))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise Invalid("The workbook is protected by a password. Save a copy without one.") from None
    except BaseException as error:
        # A panic in the Rust reader arrives as a class that cannot be imported, and that is not an Exception.
        if isinstance(error, (CalamineError, *archives.ERRORS)) or type(error).__name__ == "PanicException":
            raise Invalid("The file is damaged, or is not an Excel workbook. Save it again as .xlsx or CSV.") from None
        raise


def _sheet_names(book: CalamineWorkbook, *, shown_only: bool) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if len(sheets) > limits.MAX_SHEETS:
        raise Invalid(f"The workbook has more than {limits.MAX_SHEETS} sheets. Save the one you need on its own.")
    return [sheet.name for sheet in sheets if not shown_only or sheet.visible == SheetVisibleEnum.Visible]


def _named(book: CalamineWorkbook, sheet: str, wanted: Sequence[str] | None) -> tuple[str, Header]:
    names = _sheet_names(book, shown_only=False)
    name = sheet if sheet in names else next((name for name in names if folded(name) == folded(sheet)), None)
    if name is None:
        raise Invalid(f"There is no sheet {quoted(sheet)}. The workbook has: {listed(names)}.", sheets=names)
    if not any(map(any, head := _head(book, name))):
        raise Invalid(f"The sheet {quoted(name)} is empty.", sheets=names)
    return name, find_header(head, wanted)


def _choose(book: CalamineWorkbook, sheets: list[str], wanted: Sequence[str] | None) -> tuple[str, Header]:
    """The only sheet that has the wanted columns or, with none wanted, the only one that holds a table."""
    heads = {name: head for name in sheets if any(map(any, head := _head(book, name)))}
    if not heads:
        raise Invalid("The workbook is empty.")
    if len(heads) == 1:
        name, head = heads.popitem()
        return name, find_header(head, wanted)
    fitting = {}
    for name, head in heads.items():
        try:
            header = find_header(head, wanted)
        except Invalid:
            continue
        if all(map(header.matches, wanted)) if wanted else len(header.names) > 1 and len(head) > header.index + 1:
            fitting[name] = header
    if len(fitting) == 1:
        return fitting.popitem()
    names = list(fitting or heads)
    if wanted and not fitting:
        raise Invalid(f"None of the sheets {listed(names)} has the columns {listed(wanted)}.", sheets=names)
    raise Invalid(f"Several sheets could hold the table. Choose one of: {listed(names)}.", sheets=names)


def _head(book: CalamineWorkbook, name: str) -> list[list[str]]:
    return [[_text(cell) for cell in row] for row in islice(_rows(book, name), limits.HEAD_ROWS)]


def _rows(book: CalamineWorkbook, name: str) -> Iterator[list[Any]]:
    """The sheet's rows from row 1, each from column A."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.end is None:
        return
    width = sheet.end[1] + 1
    for row in sheet.iter_rows(preserve_errors=True):
        yield row if len(row) == width else [""] * (width - len(row)) + row


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return number_text(cell) if math.isfinite(cell) else str(cell)
    if isinstance(cell, date | time):
        return cell.isoformat()
    return cell.value if isinstance(cell, CellError) else str(cell)


def _column(name: str, rows: NDArray[np.int64], cells: list[Any]) -> Column:
    if set(map(type, cells)) == {float} and np.isfinite(values := np.array(cells)).all():
        return NumberColumn(name, rows, values)
    places: dict[str, int] = {}
    codes = [places.setdefault(cell if type(cell) is str else _text(cell), len(places)) for cell in cells]
    return TextColumn.of(name, rows, np.array(codes, dtype=np.int32), places)
