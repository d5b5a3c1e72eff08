from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
# Bounds the memory of work on a whole class, and keeps a statement within SQLite's 32,766 variables.
SIZE = 2_500


def batches(rows: Sequence[T], size: int = SIZE) -> Iterator[Sequence[T]]:
    return (rows[start : start + size] for start in range(0, len(rows), size))
