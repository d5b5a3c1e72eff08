"""Percentile bootstrap intervals. Whole rows are resampled, so the number of positives varies too."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.metrics.counts import RATES, Confusion, Counts, Rates
from analytics.metrics.inputs import Positive, checked, direction, finite, same_length
from analytics.metrics.resampling import Progress, resampled_counts
from analytics.metrics.thresholds import Sweep, sweep
from analytics.metrics.undefined import Undefined, ratio

MAX_RESAMPLES = 1_000_000


@dataclass(frozen=True, eq=False)
class Interval:
    estimate: float
    low: float
    high: float
    level: float
    samples: Rates
    """The value in each resample where it was defined."""
    undefined: int
    """How many resamples had no value. If they could fill a tail, the interval is undefined too."""


@dataclass(frozen=True)
class _Plan:
    resamples: int
    seed: int
    level: float
    progress: Progress | None

    def __post_init__(self) -> None:
        if not 1 <= self.resamples <= MAX_RESAMPLES:
            raise ValueError(f"resamples must be from 1 to {MAX_RESAMPLES:,}.")
        if not 0 < self.level < 1:
            raise ValueError(f"level is a share between 0 and 1, such as 0.95, not {self.level}.")

    def samples(self, sizes: Counts, statistic: Callable[[Counts], NDArray]) -> NDArray:
        return np.concatenate(list(map(statistic, resampled_counts(sizes, self.resamples, self.seed, self.progress))))

    def interval(self, estimate: float, samples: Callable[[], Rates]) -> Interval:
        if math.isnan(estimate):
            return Interval(estimate, estimate, estimate, self.level, np.empty(0), self.resamples)
        values, tail = samples(), (1 - self.level) / 2
        defined = values[~np.isnan(values)]
        undefined = self.resamples - len(defined)
        if undefined > tail * self.resamples:
            low = high = Undefined(
                f"there are too few rows: {undefined:,} of {self.resamples:,} resamples had no value"
            )
        else:
            low, high = np.quantile(np.sort(defined), [tail, 1 - tail]).tolist()
        return Interval(estimate, low, high, self.level, defined, undefined)


def bootstrap_mean(
    values: ArrayLike, *, resamples: int = 2_000, seed: int = 0, level: float = 0.95, progress: Progress | None = None
) -> Interval:
    """An interval for the mean of a column of shape (n,).

    >>> found = bootstrap_mean([72, 75, 78, 80, 95], resamples=100_000, level=0.9)
    >>> found.estimate, found.low, found.high
    (80.0, 74.8, 86.4)
    """
    plan, column = _Plan(resamples, seed, level, progress), finite(values, "values")
    distinct, sizes = np.unique(column, return_counts=True)
    mean = ratio(float(sizes @ distinct), len(column), "there are no rows")
    return plan.interval(mean, lambda: plan.samples(sizes, lambda counts: counts @ distinct / len(column)))


def bootstrap_difference(
    first: ArrayLike,
    second: ArrayLike,
    *,
    resamples: int = 2_000,
    seed: int = 0,
    level: float = 0.95,
    progress: Progress | None = None,
) -> Interval:
    """A paired interval for the mean of `first` less that of `second`, such as two models' right answers."""
    a, b = finite(first, "first values"), finite(second, "second values")
    same_length(first_values=a, second_values=b)
    return bootstrap_mean(a - b, resamples=resamples, seed=seed, level=level, progress=progress)


def bootstrap_metrics(
    matrix: Confusion[int, float],
    *,
    fp: float = 1,
    fn: float = 1,
    resamples: int = 2_000,
    seed: int = 0,
    level: float = 0.95,
    progress: Progress | None = None,
) -> dict[str, Interval]:
    """Intervals for a matrix's rates and, at the prices `fp` and `fn`, for its `cost`."""
    plan, sizes = _Plan(resamples, seed, level, progress), np.array([matrix.tp, matrix.fp, matrix.fn, matrix.tn])
    counts = plan.samples(sizes, lambda counts: counts) if matrix.n else np.zeros((resamples, 4), np.int64)
    drawn: Confusion[Counts, Rates] = Confusion(*counts.T)
    intervals = {name: plan.interval(getattr(matrix, name), partial(getattr, drawn, name)) for name in RATES}
    return intervals | {"cost": plan.interval(matrix.cost(fp=fp, fn=fn), lambda: drawn.cost(fp=fp, fn=fn))}


def bootstrap_auc(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    resamples: int = 2_000,
    seed: int = 0,
    level: float = 0.95,
    positive: Positive = "high",
    progress: Progress | None = None,
) -> Interval:
    """An interval for the ROC AUC, from labels and scores of shape (n,). Row order never matters."""
    plan, swept = _Plan(resamples, seed, level, progress), sweep(labels, scores, positive=positive)

    def samples() -> Rates:
        steps = _Steps(swept)
        return plan.samples(steps.sizes, steps.auc)

    return plan.interval(swept.roc_auc, samples)


def bootstrap_auc_difference(
    labels: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    *,
    resamples: int = 2_000,
    seed: int = 0,
    level: float = 0.95,
    positive: Positive = "high",
    progress: Progress | None = None,
) -> Interval:
    """A paired interval for the AUC of the scores `first` less that of `second`, on the same rows."""
    plan = _Plan(resamples, seed, level, progress)
    (truth, a), (_, b) = checked(labels, first), checked(labels, second)
    if truth.all() or not truth.any():
        return plan.interval(sweep(truth, a).roc_auc, lambda: np.empty(0))
    one, other = (_Steps(sweep(truth, scores, positive=positive)) for scores in (a, b))
    width = len(other.sizes)
    pairs, sizes = np.unique(one.cells(truth, a) * width + other.cells(truth, b), return_counts=True)
    in_one, in_other = np.divmod(pairs, width)

    def difference(counts: Counts) -> Rates:
        return one.auc(one.merged(counts, in_one)) - other.auc(other.merged(counts, in_other))

    return plan.interval(float(difference(sizes[None])[0]), lambda: plan.samples(sizes, difference))


class _Steps:
    """A ranking as the steps of its ROC curve. A step is positives and then negatives, or else a tie of both.

    The cells are each step's positives, followed by each step's negatives.
    """

    def __init__(self, swept: Sweep) -> None:
        has_positives, has_negatives = (np.diff(counts, prepend=0) > 0 for counts in (swept.tp, swept.fp))
        is_tie = has_positives & has_negatives
        ends = np.flatnonzero(np.append(is_tie[1:] | is_tie[:-1] | (has_negatives[:-1] & has_positives[1:]), True))
        self.sizes = np.concatenate([np.diff(counts[ends], prepend=0) for counts in (swept.tp, swept.fp)])
        self._ties = is_tie[ends].astype(np.int64) if is_tie.any() else None
        self._sign = -direction(swept.positive)
        self._last_scores = self._sign * swept.thresholds[ends]

    def cells(self, truth: NDArray[np.bool_], scores: Rates) -> Counts:
        return np.searchsorted(self._last_scores, self._sign * scores) + len(self._last_scores) * ~truth

    def merged(self, counts: Counts, cells: Counts) -> Counts:
        """Counts of finer cells, added up by the cell here that each lies in."""
        return np.array([np.bincount(cells, row, len(self.sizes)) for row in counts], dtype=np.int64)

    def auc(self, counts: Counts) -> Rates:
        positives, negatives = np.hsplit(counts, 2)
        above = positives.cumsum(axis=1)
        doubled = 2 * np.einsum("ij,ij->i", above, negatives)
        if self._ties is not None:
            doubled -= np.einsum("ij,ij,j->i", positives, negatives, self._ties)
        return ratio(doubled, 2 * above[:, -1] * negatives.sum(axis=1), "")
