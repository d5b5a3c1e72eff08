"""The functions that formulas can call. To add one, write it here and list it in FUNCTIONS."""

from collections.abc import Callable

import numpy as np

from analytics import metrics
from labs.formulas import chance, measures, tables
from labs.formulas.operators import whole
from labs.formulas.values import Table, Value, column, condition, is_text, number, numeric, same_length

MAX_STEPS = 100_000
# These sort their columns, and so are charged more work.
SORTING = {
    "bins",
    "count_by",
    "max_by",
    "min_by",
    "order",
    "quantile",
    "sum_by",
    "unique",
    "binomial",
    "draw",
    "noise",
    *measures.SORTING,
}


def _elementwise(operation: Callable[[Value], Value]) -> Callable[[Value], Value]:
    return lambda x: operation(numeric(x))


def _pairwise(operation: Callable[[Value, Value], Value]) -> Callable[[Value, Value], Value]:
    def apply(a: Value, b: Value) -> Value:
        same_length(a, b)
        return operation(numeric(a), numeric(b))

    return apply


def _summary(operation: Callable[[np.ndarray], Value]) -> Callable[[Value], Value]:
    def apply(values: Value) -> Value:
        numbers = numeric(column(values))
        if not len(numbers):
            return metrics.Undefined("there are no rows")
        return metrics.Undefined("a value is undefined") if np.isnan(numbers).any() else operation(numbers)

    return apply


def _by_group(operation: np.ufunc) -> Callable[[Value, Value], Value]:
    def apply(values: Value, groups: Value) -> Value:
        same_length(column(values), column(groups))
        order = np.argsort(groups, kind="stable")
        _, starts = np.unique(groups[order], return_index=True)
        return operation.reduceat(numeric(values)[order], starts)

    return apply


def count(rows: Value) -> int:
    return len(rows if isinstance(rows, Table) else column(rows))


def count_by(groups: Value) -> Value:
    return np.unique(column(groups), return_counts=True)[1]


def rounded(x: Value, places: Value = 0.0) -> Value:
    """Halves go away from zero, as they do by hand."""
    if abs(whole(places)) > 15:
        raise ValueError("round() takes from -15 to 15 places.")
    scale = 10.0 ** abs(whole(places))
    scaled = numeric(x) * scale if places >= 0 else numeric(x) / scale
    # The nudge lifts a half that binary arithmetic left just short, such as 1.005 × 100.
    nearest = np.trunc(scaled + np.copysign(0.5 + 1e-9, scaled))
    return np.where(np.abs(scaled) < 2**52, nearest / scale if places >= 0 else nearest * scale, numeric(x))


def where(test: Value, yes: Value, no: Value) -> Value:
    same_length(test, yes, no)
    if is_text(yes) and is_text(no):
        return np.where(condition(test), np.asarray(yes, dtype=object), np.asarray(no, dtype=object))
    return np.where(condition(test), numeric(yes), numeric(no))


def steps(first: Value, last: Value, step: Value = 1.0) -> Value:
    gaps = np.floor(np.round(np.divide(number(last) - number(first), number(step)), 9))
    if not 0 <= gaps < MAX_STEPS:
        raise ValueError(f"steps() makes from 1 to {MAX_STEPS:,} values.")
    # Rounded, so that the third step of 0.1 is 0.3 and still catches a score of 0.3.
    return np.round(first + step * np.arange(gaps + 1), 10 - min(0, int(np.log10(abs(step)))))


def bins(values: Value, edges: Value) -> Value:
    cuts = numeric(column(edges))
    if np.isnan(cuts).any() or not (np.diff(cuts) > 0).all():
        raise ValueError("The edges of bins() must rise.")
    return np.where(np.isnan(numeric(values)), np.nan, np.searchsorted(cuts, numeric(values)))


def quantile(values: Value, share: Value) -> Value:
    shares = np.asarray(numeric(share))
    if not ((shares >= 0) & (shares <= 1)).all():
        raise ValueError("A quantile's share lies between 0 and 1.")
    return _summary(lambda numbers: np.quantile(numbers, shares))(values)


def trapezoid(x: Value, y: Value) -> Value:
    same_length(column(x), column(y))
    return np.trapezoid(numeric(y), numeric(x))


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **chance.FUNCTIONS,
    **measures.FUNCTIONS,
    **tables.FUNCTIONS,
    "abs": _elementwise(np.abs),
    "all": lambda tests: np.all(condition(tests)),
    "any": lambda tests: np.any(condition(tests)),
    "argmax": _summary(np.argmax),
    "argmin": _summary(np.argmin),
    "bins": bins,
    "ceil": _elementwise(np.ceil),
    "cos": _elementwise(lambda degrees: np.cos(np.radians(degrees))),
    "count": count,
    "count_by": count_by,
    "cumsum": lambda values: np.cumsum(numeric(column(values))),
    "defined": _elementwise(np.isfinite),
    "exp": _elementwise(np.exp),
    "floor": _elementwise(np.floor),
    "log": _elementwise(np.log),
    "max": _summary(np.max),
    "max_by": _by_group(np.maximum),
    "maximum": _pairwise(np.maximum),
    "mean": _summary(np.mean),
    "min": _summary(np.min),
    "min_by": _by_group(np.minimum),
    "minimum": _pairwise(np.minimum),
    "quantile": quantile,
    "round": rounded,
    "sin": _elementwise(lambda degrees: np.sin(np.radians(degrees))),
    "sqrt": _elementwise(np.sqrt),
    "steps": steps,
    "sum": lambda values: np.sum(numeric(column(values))),
    "sum_by": _by_group(np.add),
    "trapezoid": trapezoid,
    "unique": lambda values: np.unique(column(values)),
    "where": where,
}
