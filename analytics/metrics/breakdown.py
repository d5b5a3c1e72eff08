"""The confusion matrix of every subgroup."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import combinations
from math import prod
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.metrics.counts import CELLS, RATES, Confusion, Counts, Rates
from analytics.metrics.grouping import CROSS, Grouping
from analytics.metrics.inputs import Positive, binary, checked, same_length
from analytics.metrics.thresholds import sweep
from analytics.metrics.undefined import Undefined, ratio

if TYPE_CHECKING:
    import pandas as pd

MEASURES = (*RATES, "tpr", "roc_auc", "baseline", "own_baseline", "difference")


@dataclass(frozen=True, eq=False)
class Groups(Confusion[Counts, Rates]):
    """One entry for each group."""

    column: NDArray[np.object_]
    value: NDArray[np.object_]
    baseline: Rates
    """The accuracy, in this group, of always predicting the baseline's label."""
    roc_auc: Rates

    def __len__(self) -> int:
        return len(self.value)

    def __getitem__(self, rows: NDArray | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def own_baseline(self) -> Rates:
        """The accuracy of always predicting the group's own commoner label."""
        return ratio(np.maximum(self.positives, self.negatives), self.n, "")

    @property
    def difference(self) -> Rates:
        return self.accuracy - self.baseline

    def gap(self, measure: str) -> float:
        """The highest value less the lowest, among the groups where it is defined. That takes two."""
        if measure not in MEASURES:
            raise ValueError(f"A gap is in one of {', '.join(MEASURES)}, not in {measure!r}.")
        values = (values := getattr(self, measure))[~np.isnan(values)]
        return float(np.ptp(values)) if len(values) > 1 else Undefined("fewer than two groups have this measure")

    def columns(self) -> dict[str, NDArray]:
        return {name: getattr(self, name) for name in ("column", "value", "n", "positives", *CELLS, *MEASURES)}


@dataclass(frozen=True, eq=False)
class Subgroups:
    overall: Confusion[int, float]
    groups: Groups
    """All that were looked at, whatever their size."""
    min_size: int

    @property
    def measured(self) -> Groups:
        return self.groups[self.groups.n >= self.min_size]

    @property
    def unmeasured(self) -> Groups:
        return self.groups[self.groups.n < self.min_size]

    def gap(self, measure: str, column: str | None = None) -> float:
        """Between measured groups: of one column, or of all."""
        measured = self.measured
        if column is not None and column not in self.groups.column:
            raise ValueError(f"There is no column of groups called {column!r}.")
        return (measured if column is None else measured[measured.column == column]).gap(measure)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({**self.groups.columns(), "measured": self.groups.n >= self.min_size})


def subgroups(
    labels: ArrayLike,
    predicted: ArrayLike,
    groups: "pd.DataFrame | Mapping[str, Any]",
    *,
    min_size: int = 1,
    intersections: bool | Iterable[Sequence[str]] = False,
    baseline: int | None = None,
    scores: ArrayLike | None = None,
    positive: Positive = "high",
) -> Subgroups:
    """Count the four outcomes in each group of each column. Rows match by position, never by a pandas index.

    `intersections` crosses every set of columns, or the sets that it lists. `baseline` is the label that a model with
    no inputs would predict, by default the commoner one. `scores` add each group's AUC.

    >>> table = subgroups([1, 0, 1, 0], [1, 0, 0, 0], {"site": ["a", "a", "b", "b"]})
    >>> table.groups.value.tolist(), table.groups.recall.tolist(), table.gap("accuracy")
    (['a', 'b'], [1.0, 0.0], 0.5)
    """
    truth, flagged = binary(labels, "labels"), binary(predicted, "predictions")
    same_length(labels=truth, predictions=flagged)
    if baseline not in (None, 0, 1):
        raise ValueError(f"baseline is a label, 0 or 1, not {baseline!r}.")
    columns = groupings_of(groups, len(truth))
    axes = with_intersections(columns, intersections)
    # 0 is a true negative, 1 a false negative, 2 a false positive and 3 a true positive.
    cells = flagged.view(np.int8) * np.int8(2) + truth
    counts = _counts(columns, cells) + [grouping.count(cells, 4) for grouping in list(axes.values())[len(columns) :]]
    overall: Confusion[int, float] = Confusion(*counts[0].sum(axis=0)[::-1].tolist())
    tn, fn, fp, tp = np.concatenate(counts).T
    predicts_one = overall.positives > overall.negatives if baseline is None else baseline
    aucs = np.full(len(tp), np.nan)
    if scores is not None:
        aucs[:] = [auc for grouping in axes.values() for auc in group_aucs(truth, scores, grouping, positive)]
    table = Groups(
        *(tp, fp, fn, tn),
        *group_names(axes),
        baseline=ratio(tp + fn if predicts_one else fp + tn, tp + fp + fn + tn, ""),
        roc_auc=aucs,
    )
    return Subgroups(overall, table, max(1, min_size))


def _counts(columns: Mapping[str, Grouping], cells: NDArray[np.integer]) -> list[Counts]:
    """Where the columns have few combinations, one pass counts those, and each column's table is summed from them."""
    sizes = [len(grouping.values) for grouping in columns.values()]
    if not 0 < prod(sizes) < len(cells) / 500 or len(sizes) > 20:
        return [grouping.count(cells, 4) for grouping in columns.values()]
    joint = Grouping.crossed(list(columns.values())).count(cells, 4).reshape(*sizes, 4)
    return [np.moveaxis(joint, axis, 0).reshape(size, -1, 4).sum(axis=1) for axis, size in enumerate(sizes)]


def groupings_of(groups: Any, rows: int) -> dict[str, Grouping]:
    axes = {str(name): Grouping.of(column) for name, column in groups.items()}
    if not axes or len(axes) != len(groups.keys()):
        raise ValueError("There must be at least one column of groups, and each needs a name of its own.")
    for name, grouping in axes.items():
        if len(grouping) != rows:
            raise ValueError(f"There are {rows} labels, but the column {name!r} has {len(grouping)} rows.")
    return axes


def with_intersections(axes: dict[str, Grouping], intersections: bool | Iterable[Sequence[str]]) -> dict[str, Grouping]:
    if isinstance(intersections, bool):
        sizes = range(2, len(axes) + 1) if intersections else ()
        if len(sizes) > 7:
            raise ValueError("More than 8 columns have too many intersections. List those that you want.")
        intersections = [names for size in sizes for names in combinations(axes, size)]
    crossed = {}
    for names in intersections:
        if strangers := [name for name in names if name not in axes]:
            raise ValueError(f"There is no column of groups called {strangers[0]!r}.")
        crossed[CROSS.join(names)] = Grouping.crossed([axes[name] for name in names])
    return axes | crossed


def group_names(axes: Mapping[str, Grouping]) -> tuple[NDArray[np.object_], NDArray[np.object_]]:
    """Every group's column and value."""
    columns = [name for name, grouping in axes.items() for _ in grouping.values]
    values = (value for grouping in axes.values() for value in grouping.values)
    return np.array(columns, dtype=object), np.fromiter(values, dtype=object)


def group_aucs(labels: ArrayLike, scores: ArrayLike, grouping: Grouping, positive: Positive) -> list[float]:
    truth, values = checked(labels, scores)
    empty = Undefined("there are no rows")
    return [
        sweep(truth[rows], values[rows], positive=positive).roc_auc if len(rows) else empty for rows in grouping.rows()
    ]
