"""What a formula can hold. Every number is a float, and NaN is undefined."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from analytics.metrics import Confusion, Curve, Sweep
from analytics.metrics.grouping import name_of
from labs.problems import unknown

Value = Any

# A cell of text takes about as long to handle as this many numbers.
TEXT_COST = 10
CONFUSION_FIELDS = (
    *("tp", "fp", "fn", "tn", "n", "positives", "negatives", "flagged"),
    *("accuracy", "precision", "recall", "tpr", "fpr", "specificity", "f1"),
)
SWEEP_FIELDS = (*CONFUSION_FIELDS, "thresholds", "roc_auc", "average_precision", "roc", "precision_recall")


class NotYet(Exception):
    """A formula read the answer to a block that has no run."""


@dataclass(frozen=True)
class Table:
    columns: Mapping[str, np.ndarray]
    sealed: int = 0
    """How many more rows are under seal."""
    hidden: frozenset[str] = frozenset()
    """The columns that formulas can use and students cannot see."""

    @property
    def shown(self) -> dict[str, np.ndarray]:
        return {name: cells for name, cells in self.columns.items() if name not in self.hidden}

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))


@dataclass(frozen=True)
class Record:
    """Named values that are computed only when read."""

    fields: Mapping[str, Callable[[], Value]]


def field_of(owner: Value, name: str) -> Value:
    """`owner.name`, for the listed names only: a formula never reaches a Python attribute of its own choosing."""
    check_field(owner, name)
    if isinstance(owner, Table):
        return owner.columns[name]
    found = owner.fields[name]() if isinstance(owner, Record) else getattr(owner, name)
    return as_value(vars(found)) if isinstance(found, Curve) else settled(found)


def as_value(output: Any) -> Value:
    """A result of `analytics` as a formula's own. Named columns of one length become a table."""
    if not isinstance(output, dict):
        return settled(output)
    lengths = {len(part) if isinstance(part, np.ndarray) else None for part in output.values()}
    if len(lengths) == 1 and None not in lengths:
        return Table({name: _column(part) for name, part in output.items()})
    return Record({name: partial(as_value, part) for name, part in output.items()})


def _column(cells: np.ndarray) -> np.ndarray:
    if cells.dtype != object:
        return settled(cells)
    # Groups can be named by numbers in one column and by text in the next.
    return np.array(list(map(name_of, cells)), dtype=object)


def check_field(owner: Value, name: str) -> None:
    names: Collection[str]
    if isinstance(owner, Confusion):
        names = SWEEP_FIELDS if isinstance(owner, Sweep) else CONFUSION_FIELDS
    elif isinstance(owner, Table | Record):
        names = owner.columns if isinstance(owner, Table) else owner.fields
    else:
        raise ValueError(f"{kind_of(owner).capitalize()} has no `.{name}`.")
    if name not in names:
        raise ValueError(unknown("column" if isinstance(owner, Table) else "field", name, names))


def settled(value: Value) -> Value:
    """A result of numpy's as a formula's own: plain scalars, float columns, and no infinity."""
    if isinstance(value, np.ndarray) and value.ndim:
        if value.dtype.kind in "iu":
            return value.astype(np.float64)
        return np.where(np.isinf(value), np.nan, value) if value.dtype.kind == "f" and np.isinf(value).any() else value
    if isinstance(value, np.generic | np.ndarray):
        value = value.item()
    if type(value) is int:
        return float(value)
    return np.nan if type(value) is float and abs(value) == np.inf else value


def column_of(items: list[Value]) -> np.ndarray:
    kinds = {kind_of(item) for item in items}
    if len(kinds) > 1 or not kinds <= {"a number", "text", "a yes or no"}:
        raise ValueError("A list holds only numbers, only text, or only yes and no.")
    return np.array(items, dtype=object if kinds == {"text"} else None)


def kind_of(value: Value) -> str:
    if isinstance(value, np.ndarray):
        return "a column of text" if value.dtype == object else "a column"
    kinds = {bool: "a yes or no", float: "a number", str: "text", Table: "a table", Confusion: "a confusion matrix"}
    return next((words for kind, words in kinds.items() if isinstance(value, kind)), "a block")


def is_text(value: Value) -> bool:
    return isinstance(value, str) or (isinstance(value, np.ndarray) and value.dtype == object)


def numeric(value: Value) -> Value:
    """A number or a column of numbers. Yes counts as 1."""
    if isinstance(value, float):
        return value
    if isinstance(value, bool):
        return float(value)
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.astype(np.float64, copy=False)
    raise ValueError(f"Expected a number, not {kind_of(value)}.")


def number(value: Value) -> float:
    if isinstance(value, np.ndarray):
        raise ValueError("Expected one number, not a column. Reduce it with sum(), mean() or an index.")
    return numeric(value)


def column(value: Value) -> np.ndarray:
    if not isinstance(value, np.ndarray):
        raise ValueError(f"Expected a column, not {kind_of(value)}.")
    return value


def table_of(value: Value) -> Table:
    if not isinstance(value, Table):
        raise ValueError(f"Expected a table, not {kind_of(value)}.")
    return value


def condition(value: Value) -> Value:
    """A yes or no, or a column of them."""
    if isinstance(value, bool) or (isinstance(value, np.ndarray) and value.dtype == np.bool_):
        return value
    raise ValueError(f"Expected a condition, such as `x > 0`, not {kind_of(value)}.")


def truth(value: Value) -> bool:
    if isinstance(condition(value), np.ndarray):
        raise ValueError("Expected one condition, not a column of them. Use any(), all() or where().")
    return value


def same_length(*values: Value) -> None:
    lengths = sorted({len(value) for value in values if isinstance(value, np.ndarray | Table)})
    if len(lengths) > 1:
        raise ValueError(f"The columns differ in length: {lengths[0]} and {lengths[-1]} rows.")


def cells_in(value: Value) -> int:
    if isinstance(value, np.ndarray):
        return value.size * (TEXT_COST if value.dtype == object else 1)
    if isinstance(value, Table):
        return len(value) * len(value.columns)
    return 4 * np.size(value.tp) if isinstance(value, Confusion) and isinstance(value.tp, np.ndarray) else 0
