"""A table of text and number columns, as a model reads it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from analytics.metrics.counts import Rates
from analytics.metrics.grouping import Grouping
from analytics.metrics.inputs import finite

MAX_WIDTH = 2_000
MAX_CELLS = 200_000_000


@dataclass(frozen=True, eq=False)
class Features:
    numbers: Mapping[str, Rates]
    texts: Mapping[str, Grouping]
    rows: int

    def __len__(self) -> int:
        return self.rows

    @classmethod
    def of(cls, table: Any) -> Self:
        """From a DataFrame, or a mapping of columns. A categorical column counts as text."""
        if not hasattr(table, "items"):
            raise ValueError("The features must be a DataFrame, or a mapping of names to columns.")
        numbers, texts = {}, {}
        for name, cells in table.items():
            column = cells if hasattr(cells, "dtype") else np.asarray(cells)
            if column.dtype.kind in "OSU":
                texts[str(name)] = Grouping.of(column)
            else:
                numbers[str(name)] = finite(column, f"values of {name!r}")
        lengths = {*map(len, numbers.values()), *map(len, texts.values())}
        if len(lengths) != 1 or len(numbers) + len(texts) != len(table.keys()):
            raise ValueError("The features must be one or more columns of one length, each with a name of its own.")
        return cls(numbers, texts, lengths.pop())

    def one_hot(self) -> Rates:
        """A column of 0 or 1 for every value of every text column, in shape (values, rows)."""
        sizes = {name: len(grouping.values) for name, grouping in self.texts.items()}
        width = sum(sizes.values()) + len(self.numbers)
        if width > MAX_WIDTH or width * self.rows > MAX_CELLS:
            widest = max(sizes, key=sizes.__getitem__, default=None)
            advice = (
                f" {widest!r} alone has {sizes[widest]:,} values. Drop an id, and convert numbers." if widest else ""
            )
            raise ValueError(
                f"Encoded, the features are {width:,} columns of {self.rows:,} rows, and the limit is {MAX_WIDTH:,} "
                f"columns and {MAX_CELLS:,} cells.{advice}"
            )
        encoded, start = np.empty((sum(sizes.values()), self.rows)), 0
        for grouping, size in zip(self.texts.values(), sizes.values(), strict=True):
            encoded[start : start + size] = np.arange(size)[:, None] == grouping.codes
            start += size
        return encoded

    def matrix(self) -> Rates:
        """Everything, in scikit-learn's shape of (rows, columns)."""
        return np.vstack([self.one_hot(), *self.numbers.values()]).T

    def take(self, rows: NDArray[np.integer]) -> Self:
        numbers = {name: column[rows] for name, column in self.numbers.items()}
        texts = {name: Grouping(grouping.codes[rows], grouping.values) for name, grouping in self.texts.items()}
        return type(self)(numbers, texts, len(rows))
