"""Arithmetic, comparison and indexing, on single values and on columns alike."""

import ast
import operator
from collections.abc import Callable

import numpy as np

from labs.formulas.values import Table, Value, column, is_text, kind_of, number, numeric, same_length

MAX_CELLS = 10_000_000
Binary = Callable[[Value, Value], Value]


def _arithmetic(operation: Binary) -> Binary:
    def apply(left: Value, right: Value) -> Value:
        same_length(left, right)
        return operation(numeric(left), numeric(right))

    return apply


def _power(base: Value, exponent: Value) -> Value:
    # numpy makes 1 of both NaN ** 0 and 1 ** NaN.
    return np.where(np.isnan(base) | np.isnan(exponent), np.nan, np.power(base, exponent))


def _equal(left: Value, right: Value) -> Value:
    same_length(left, right)
    if is_text(left) and is_text(right):
        return left == right
    if is_text(left) or is_text(right):
        raise ValueError(f"Cannot compare {kind_of(left)} with {kind_of(right)}.")
    return numeric(left) == numeric(right)


def _among(item: Value, options: Value) -> Value:
    if is_text(item) != is_text(column(options)) and len(options):
        raise ValueError(f"Cannot look for {kind_of(item)} in {kind_of(options)}.")
    known = set(options.tolist())
    if isinstance(item, np.ndarray):
        return np.fromiter((one in known for one in item.tolist()), dtype=np.bool_, count=len(item))
    return (item if is_text(item) else number(item)) in known


# numpy's division and power give NaN or infinity where Python's raise, or run for hours.
BINARY: dict[type, Binary] = {
    ast.Add: _arithmetic(operator.add),
    ast.Sub: _arithmetic(operator.sub),
    ast.Mult: _arithmetic(operator.mul),
    ast.Div: _arithmetic(np.divide),
    ast.FloorDiv: _arithmetic(np.floor_divide),
    ast.Mod: _arithmetic(np.mod),
    ast.Pow: _arithmetic(_power),
    ast.Lt: _arithmetic(operator.lt),
    ast.LtE: _arithmetic(operator.le),
    ast.Gt: _arithmetic(operator.gt),
    ast.GtE: _arithmetic(operator.ge),
    ast.Eq: _equal,
    ast.NotEq: lambda left, right: np.logical_not(_equal(left, right)),
    ast.In: _among,
    ast.NotIn: lambda item, options: np.logical_not(_among(item, options)),
}


def whole(value: Value) -> int:
    if not number(value).is_integer():
        raise ValueError(f"Expected a whole number, not {value}.")
    return int(value)


def rows_of(owner: Value, rows: Value) -> Value:
    """`owner[rows]`: one row by its place from 0, a slice, a column of places, or a column of conditions."""
    if isinstance(rows, bool):
        raise ValueError("Rows are picked by a column of conditions, not by a single yes or no.")
    if isinstance(owner, Table):
        if isinstance(rows, np.ndarray) and len(rows) * len(owner.columns) > MAX_CELLS:
            raise ValueError(f"A table can have at most {MAX_CELLS:,} cells.")
        return Table({name: rows_of(values, rows) for name, values in owner.columns.items()}, hidden=owner.hidden)
    size = len(column(owner))
    if isinstance(rows, slice):
        return owner[rows]
    if isinstance(rows, np.ndarray) and rows.dtype == np.bool_:
        same_length(owner, rows)
        return owner[rows]
    places = np.asarray(numeric(rows))
    missing = ~((places == np.floor(places)) & (places >= -size) & (places < size))
    if missing.any():
        place = places[missing].flat[0]
        if np.isnan(place):
            raise ValueError("The row to pick is undefined.")
        raise ValueError(f"There is no row {place:g}: the {size} rows count from 0.")
    return owner[places.astype(np.int64)]
