"""Rows as a file for a spreadsheet, in which no text can run as a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header

FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")

Cell = str | float | None


class Figure(str):
    """A number that is already written out."""


def as_csv(rows: Iterable[Iterable[Cell]], **dialect: Any) -> str:
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(
        [cell if type(cell) is Figure else _cell(cell) for cell in row] for row in rows
    )
    return file.getvalue()


def as_workbook(rows: Iterable[Iterable[Cell]], title: str) -> bytes:
    """A cell's type keeps its text from running, so an id needs no apostrophe and keeps its zeros."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def typed(value: Cell) -> Any:
        if type(value) is Figure:
            return float(value)
        if not isinstance(value, str) or not value:
            return value or None
        cell = WriteOnlyCell(sheet, re.sub("[\0-\b\v-\x1f\ufffe\uffff]", " ", value))
        cell.data_type = "s"
        return cell

    sheet = (book := Workbook(write_only=True)).create_sheet(title)
    for row in rows:
        sheet.append(list(map(typed, row)))
    book.save(file := io.BytesIO())
    return file.getvalue()


def csv_response(text: str, name: str) -> HttpResponse:
    # Without the byte-order mark, Excel garbles text that is not ASCII.
    return attachment(text.encode("utf-8-sig"), "text/csv", name)


def attachment(content: bytes, content_type: str, name: str) -> HttpResponse:
    charset = "; charset=utf-8" if content_type.startswith("text/") else ""
    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    return HttpResponse(content, content_type=content_type + charset, headers=headers)


def _cell(value: Cell) -> Cell:
    if not isinstance(value, str) or value[:1].isalnum():
        return value
    # The apostrophe keeps it text.
    return f"'{value}" if FORMULA.match(unicodedata.normalize("NFKC", value)) else value
