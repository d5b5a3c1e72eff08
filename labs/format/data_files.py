"""A CSV or Excel file as one of a lab's tables."""

import keyword
import re

import numpy as np

from analytics.jobs.packing import pack, unpack
from courseware.refusals import Invalid
from courseware.tables import Column, read_table
from courseware.tables.numerals import is_numeral
from labs.formulas.values import Table

MAX_BYTES = 50_000_000
MAX_ROWS = 200_000
MAX_CELLS = 5_000_000


def table_from(data: bytes) -> Table:
    """Names become lower case with underscores, so that formulas can write them. An empty number is undefined."""
    if len(data) > MAX_BYTES:
        raise Invalid(f"A lab's table can be at most {MAX_BYTES // 10**6} MB.")
    found = read_table(data, max_rows=MAX_ROWS)
    if not 0 < len(found) * len(found.names) <= MAX_CELLS:
        raise Invalid(f"A lab's table has at least one row, and at most {MAX_CELLS:,} cells.")
    columns: dict[str, np.ndarray] = {}
    for heading in found.names:
        name = re.sub(r"\W+", "_", heading.lower()).strip("_")
        # A formula could not write `table.class` or `table.2020`.
        name = f"column_{name}" if not name[:1].isalpha() else f"{name}_" if keyword.iskeyword(name) else name
        if name in columns:
            raise Invalid(f"Two columns would both be called `{name}`. Rename one.")
        columns[name] = _cells(found[heading])
    return Table(columns)


def packed(table: Table) -> bytes:
    return pack({"columns": dict(table.columns), "hidden": sorted(table.hidden)})


def unpacked(data: bytes) -> Table:
    stored = unpack(data)
    return Table(stored["columns"], hidden=frozenset(stored["hidden"]))


def _cells(column: Column) -> np.ndarray:
    codes, texts = column.coded()
    filled = [text for text in texts if text]
    # A code such as 01234 would lose its zero. A stray word among numbers is refused, or they would all become text.
    if sum(map(is_numeral, filled)) > 0.9 * len(filled) and not any(re.fullmatch(r"0\d+", text) for text in filled):
        return column.numbers()
    return np.array(texts, dtype=object)[codes]
