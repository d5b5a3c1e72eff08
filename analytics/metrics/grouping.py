"""Rows sorted into groups, as integer codes, so that counting them is one `bincount`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from analytics.metrics.counts import Counts

BLANK = "(blank)"
CROSS = " × "
MAX_COMBINATIONS = 1_000_000


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each row's index into `values`."""

    codes: NDArray[np.integer]
    values: list[Any]

    def __len__(self) -> int:
        return len(self.codes)

    @classmethod
    def of(cls, column: Any) -> Self:
        """A categorical column keeps its order and its unused categories. Missing values make a group of their own."""
        if isinstance(column, cls):
            return column
        import pandas as pd

        cells = column.array if isinstance(column, pd.Series) else column
        if isinstance(cells, pd.Categorical):
            codes, values = cells.codes, cells.categories.tolist()
        else:
            codes, distinct = pd.factorize(np.asarray(cells, object if isinstance(cells, list) else None), sort=True)
            values = distinct.tolist()
        if len(codes) and codes.min() < 0:
            return cls(np.where(codes < 0, len(values), codes.astype(np.intp)), [*values, BLANK])
        return cls(codes, values)

    @classmethod
    def crossed(cls, groupings: Sequence["Grouping"]) -> Self:
        """Every combination, empty ones included."""
        sizes = [len(grouping.values) for grouping in groupings]
        if prod(sizes) > MAX_COMBINATIONS:
            raise ValueError(f"These columns have {prod(sizes):,} combinations, and the limit is {MAX_COMBINATIONS:,}.")
        codes = np.zeros(len(groupings[0]), _holding(prod(sizes)))
        for grouping, size in zip(groupings, sizes, strict=True):
            codes *= size
            np.add(codes, grouping.codes, out=codes, casting="unsafe")
        names = product(*(map(name_of, grouping.values) for grouping in groupings))
        return cls(codes, list(map(CROSS.join, names)))

    def count(self, cells: NDArray[np.integer], kinds: int) -> Counts:
        """How many of each group's rows are of each kind, in shape (groups, kinds). `cells` gives each row's kind."""
        keys = self.codes.astype(_holding(max(1, len(self.values)) * kinds))
        keys *= kinds
        np.add(keys, cells, out=keys, casting="unsafe")
        return np.bincount(keys, minlength=len(self.values) * kinds).reshape(-1, kinds)

    def rows(self) -> Iterator[NDArray[np.intp]]:
        """Each group's row numbers."""
        # numpy sorts 16-bit keys by radix, in linear time.
        order = np.argsort(self.codes.astype(_holding(len(self.values))), kind="stable")
        ends = np.bincount(self.codes, minlength=len(self.values)).cumsum().tolist()
        return (order[start:end] for start, end in zip([0, *ends], ends, strict=False))


def name_of(value: Any) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _holding(size: int) -> type[np.signedinteger]:
    return np.int16 if size < 2**15 else np.int64
