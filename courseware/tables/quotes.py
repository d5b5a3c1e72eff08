"""A stray quote swallows every row up to the next one. This tells that from a cell that really has several lines."""

import csv
import io
from collections.abc import Iterator

from courseware.refusals import Invalid
from courseware.tables.numerals import is_numeral


def unclosed(row: int) -> Invalid:
    return Invalid(
        f'Row {row} has a quote (") that is not closed, so the rows below would become part of one cell. '
        "Remove it, or save the file again from a spreadsheet.",
        row=row,
    )


def check_quotes(body: bytes, *, separator: str, first_row: int) -> None:
    lines: list[str] = []

    def remembered() -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(body), encoding="utf-8"):
            lines.append(line)
            yield line

    row = first_row
    try:
        for cells in csv.reader(remembered(), delimiter=separator, skipinitialspace=True):
            if len(lines) > 1 and _are_rows(lines, separator, len(cells)):
                raise unclosed(row)
            lines.clear()
            row += 1
    except csv.Error:
        raise unclosed(row) from None


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    first, last = lines[0].split(separator), lines[-1].split(separator)
    if len(first) == len(last) == width and any(
        is_numeral(above.strip()) and is_numeral(below.strip()) for above, below in zip(first, last, strict=True)
    ):
        return True
    try:
        # Strict reading refuses a closing quote in the middle of a cell, which no program writes.
        next(
            csv.reader((line.rstrip(" \n") for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
        )
    except csv.Error:
        return True
    return False
