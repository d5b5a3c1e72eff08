"""Finds the header among a table's first rows, and the columns that the caller means."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from courseware.refusals import Invalid
from courseware.tables import limits
from courseware.tables.numerals import decimal_mark, is_numeral
from courseware.tables.wording import folded, listed, quoted, tidy

Row = list[str]


@dataclass(frozen=True)
class Header:
    index: int
    cells: Row
    # By position. A column with no heading and nothing under it is left out.
    names: dict[int, str]

    def positions(self, wanted: Sequence[str] | None) -> dict[str, int]:
        if wanted is None:
            return {name: position for position, name in self.names.items()}
        return {name: self.position(name) for name in wanted}

    def position(self, name: str) -> int:
        found = self.matches(name)
        names = list(self.names.values())
        if not found:
            raise Invalid(f"There is no column {quoted(name)}. Row {self.index + 1} has: {listed(names)}.", names=names)
        if len(found) > 1:
            choices = listed([self.names[position] for position in found])
            raise Invalid(f"Several columns are called {quoted(name)}. Choose one of: {choices}.", names=names)
        return found[0]

    def matches(self, name: str) -> list[int]:
        exact = [position for position, own in self.names.items() if own == tidy(name)]
        key = _key(name)
        return exact or [at for at, own in self.names.items() if key in (_key(own), _key(self.cells[at]))]


def find_header(head: Sequence[Row], wanted: Sequence[str] | None) -> Header:
    """The first row that has the wanted names, or else the first that is not a title or a note."""
    rows = [[tidy(cell) for cell in row] for row in head]
    if not any(map(any, rows)):
        raise Invalid("The file is empty.")
    index = row_naming(rows, wanted) if wanted else None
    if index is None:
        index = _first_below_titles(rows)
        _check_is_not_data(rows, index)
    header = _named(rows, index)
    _check_nothing_is_left_above(rows, header)
    return header


def row_naming(rows: Sequence[Row], wanted: Sequence[str]) -> int | None:
    keys = {_key(name) for name in wanted}
    # One name alone could as well be a word in a title, or in a note such as "Score, 0.93".
    start = _first_below_titles(rows) if len(keys) == 1 and any(map(any, rows)) else 0
    return next((index for index in range(start, len(rows)) if keys <= set(map(_key, filter(None, rows[index])))), None)


def filled(row: Row) -> int:
    return len(row) - row.count("")


def extent(row: Row) -> int:
    """The row's length without its trailing empty cells."""
    return next((length for length in range(len(row), 0, -1) if row[length - 1].strip()), 0)


def _key(name: str) -> str:
    # numpy writes its header as a comment.
    return re.sub(r"[ _]+", " ", folded(name).removeprefix("# "))


def _first_below_titles(rows: Sequence[Row]) -> int:
    widest = max(map(filled, rows))
    full = [index for index, row in enumerate(rows) if filled(row) > widest / 2 or filled(row) > 2]
    chosen = full[0]
    # Notes can be nearly as wide as a narrow table. They give way to a row of words that has numbers under it.
    for index, below in pairwise(full):
        if is_numeral(next(filter(None, rows[index]))):
            break
        wider = filled(rows[index]) > filled(rows[chosen])
        set_apart = filled(rows[index]) == filled(rows[chosen]) == 2 and not any(rows[index - 1])
        if not any(map(is_numeral, rows[index])) and (wider or set_apart) and any(map(is_numeral, rows[below])):
            chosen = index
    return chosen


def _check_is_not_data(rows: Sequence[Row], index: int) -> None:
    row, below = rows[index], next(filter(any, rows[index + 1 :]), [])
    if decimal_mark(row) and list(map(is_numeral, row)) == list(map(is_numeral, below)):
        raise Invalid(f"Row {index + 1} holds values, not column names. Add a row of names above it.")


def _check_nothing_is_left_above(rows: Sequence[Row], header: Header) -> None:
    below = next(filter(any, rows[header.index + 1 :]), [])
    shape = [is_numeral(cell) if cell else None for cell in below]
    for index, row in enumerate(rows[: header.index]):
        if shape.count(True) > 1 and [is_numeral(cell) if cell else None for cell in row] == shape:
            raise Invalid(f"Row {index + 1} holds values, but the column names are in row {header.index + 1}.")


def _named(rows: Sequence[Row], index: int) -> Header:
    cells = [" ".join(cell.split()) for cell in rows[index]]
    used = {position for row in rows[index:] for position, cell in enumerate(row[: len(cells)]) if cell}
    limits.check_columns(len(used))
    counts = Counter(cells)
    names: dict[int, str] = {}
    for position in sorted(used):
        name = cells[position]
        if not name or counts[name] > 1:
            name = f"{name} (column {position + 1})".lstrip()
            while name in counts:
                name += "*"
        names[position] = name
    return Header(index, cells, names)
