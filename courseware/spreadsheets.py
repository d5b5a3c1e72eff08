"""Rows as a file for a spreadsheet, in which no text can run as a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from courseware.templatetags.look import points

FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")

Cell = str | Decimal | float | None


def as_csv(rows: Iterable[Iterable[Cell]]) -> str:
    file = io.StringIO()
    csv.writer(file).writerows(map(_cell, row) for row in rows)
    return file.getvalue()


def csv_response(text: str, name: str) -> HttpResponse:
    # Without the byte-order mark, Excel garbles text that is not ASCII.
    return attachment(text.encode("utf-8-sig"), "text/csv", name)


def attachment(content: bytes, content_type: str, name: str) -> HttpResponse:
    charset = "; charset=utf-8" if content_type.startswith("text/") else ""
    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    return HttpResponse(content, content_type=content_type + charset, headers=headers)


def _cell(value: Cell) -> Cell:
    if isinstance(value, str):
        # The apostrophe keeps it text.
        return f"'{value}" if FORMULA.match(unicodedata.normalize("NFKC", value)) else value
    return points(value) if isinstance(value, Decimal) else value
