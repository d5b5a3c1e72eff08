"""What a table's columns hold, in a line each."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from labs.formulas.display import display
from labs.formulas.values import Table, is_text

CLASSES = 6


class Profile(NamedTuple):
    name: str
    kind: str
    blanks: int
    distinct: int
    values: str
    """The share of each, where they are few enough to be classes. Otherwise the range, or some examples."""


def profile(table: Table) -> list[Profile]:
    return [_column(name, cells) for name, cells in table.columns.items()]


def is_blank(cells: np.ndarray) -> np.ndarray:
    return cells == "" if is_text(cells) else np.isnan(cells.astype(float))


def classes(cells: np.ndarray) -> Counter:
    return Counter(cells[~is_blank(cells)].tolist())


def _column(name: str, cells: np.ndarray) -> Profile:
    counts = classes(cells)
    if len(counts) <= CLASSES:
        values = ", ".join(f"{display(value)} ({count / counts.total():.1%})" for value, count in counts.most_common())
    elif is_text(cells):
        values = f"such as {', '.join(value for value, _ in counts.most_common(3))}"
    else:
        values = f"{display(min(counts))} to {display(max(counts))}, with a mean of {display(float(np.nanmean(cells)))}"
    return Profile(name, "Text" if is_text(cells) else "Numbers", len(cells) - counts.total(), len(counts), values)
