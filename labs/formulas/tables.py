"""Functions that build and change columns and tables."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from labs.formulas.display import display
from labs.formulas.operators import MAX_CELLS
from labs.formulas.values import Table, Value, column, is_text, number, numeric, same_length, table_of
from labs.problems import unknown

MAX_LISTED = 100


def table(**columns: Value) -> Table:
    if not columns:
        raise ValueError("Name each column, as in `table(x=[1, 2], y=[3, 4])`.")
    same_length(*map(column, columns.values()))
    return Table(columns)


def with_columns(rows: Value, /, **columns: Value) -> Table:
    return replace(table(**{**table_of(rows).columns, **columns}), hidden=rows.hidden)


def without(rows: Value, /, *names: Value) -> Table:
    columns = table_of(rows).columns
    for name in names:
        if not isinstance(name, str) or name not in columns:
            raise ValueError(unknown("column", str(name), columns))
    return replace(table(**{name: cells for name, cells in columns.items() if name not in names}), hidden=rows.hidden)


def grid(x: Value, y: Value) -> Table:
    if 2 * len(column(x)) * len(column(y)) > MAX_CELLS:
        raise ValueError(f"A table can have at most {MAX_CELLS:,} cells.")
    return table(x=np.tile(x, len(y)), y=np.repeat(y, len(x)))


def join(*parts: Value) -> Value:
    if not parts or len({is_text(part) for part in parts}) > 1:
        raise ValueError("join() takes numbers or text, and not both.")
    columns = [np.atleast_1d(np.asarray(part, dtype=object) if is_text(part) else numeric(part)) for part in parts]
    if sum(map(len, columns)) > MAX_CELLS:
        raise ValueError(f"A column can have at most {MAX_CELLS:,} rows.")
    return np.concatenate(columns)


def fill_blanks(values: Value, blank: Value) -> Value:
    return np.where(np.isnan(numeric(values)), number(blank), numeric(values))


def listing(values: Value) -> str:
    if len(column(values)) > MAX_LISTED:
        raise ValueError(f"At most {MAX_LISTED} values can be listed, not {len(values):,}.")
    *most, last = [display(value) for value in values.tolist()] or ["none"]
    words = f"{', '.join(most)} and {last}" if most else last
    # A list of lists would otherwise grow without limit.
    if len(words) > 100 * MAX_LISTED:
        raise ValueError("This list is too long to read.")
    return words


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "count_sealed": lambda table: table_of(table).sealed,
    "fill_blanks": fill_blanks,
    "grid": grid,
    "join": join,
    "listing": listing,
    "order": lambda values: np.argsort(column(values), kind="stable"),
    "table": table,
    "with_columns": with_columns,
    "without": without,
}
