from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from courseware.tables.columns import Column


@dataclass(frozen=True)
class Request:
    """What the caller of `read_table` asked for."""

    max_rows: int
    columns: Sequence[str] | None
    numeric: Sequence[str]
    preview_rows: int | None
    as_shown: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    # Every column in the file, whether or not it was read.
    names: list[str]
    # Under the names that the caller asked for them by.
    columns: dict[str, Column]
    # Each row's number as a spreadsheet shows it, counting from 1 at the top of the file.
    rows: NDArray[np.int64]
    header_row: int
    sheet: str | None = None
    sheets: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def records(self) -> list[tuple[str, ...]]:
        """The cells' texts, row by row."""
        return list(zip(*(column.texts() for column in self.columns.values()), strict=True))
