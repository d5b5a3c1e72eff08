"""The confusion matrix, and every rate that is read from it."""

import math
from dataclasses import dataclass
from typing import Generic, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.metrics.inputs import Positive, checked, direction
from analytics.metrics.undefined import ratio

Counts = NDArray[np.int64]
Rates = NDArray[np.float64]
Count = TypeVar("Count", int, Counts)
Rate = TypeVar("Rate", float, Rates)
CELLS = ("tp", "fp", "fn", "tn")
RATES = ("accuracy", "precision", "recall", "fpr", "specificity", "f1")


@dataclass(frozen=True, eq=False)
class Confusion(Generic[Count, Rate]):
    """Four counts at one threshold, or four arrays of counts with one entry for each threshold."""

    tp: Count
    fp: Count
    fn: Count
    tn: Count

    @property
    def n(self) -> Count:
        return self.positives + self.negatives

    @property
    def positives(self) -> Count:
        return self.tp + self.fn

    @property
    def negatives(self) -> Count:
        return self.fp + self.tn

    @property
    def flagged(self) -> Count:
        """The rows predicted positive."""
        return self.tp + self.fp

    @property
    def accuracy(self) -> Rate:
        return ratio(self.tp + self.tn, self.n, "there are no rows")

    @property
    def precision(self) -> Rate:
        return ratio(self.tp, self.flagged, "nothing is predicted positive")

    @property
    def recall(self) -> Rate:
        return ratio(self.tp, self.positives, "there are no positives")

    @property
    def tpr(self) -> Rate:
        return self.recall

    @property
    def fpr(self) -> Rate:
        return ratio(self.fp, self.negatives, "there are no negatives")

    @property
    def specificity(self) -> Rate:
        return ratio(self.tn, self.negatives, "there are no negatives")

    @property
    def f1(self) -> Rate:
        return ratio(2 * self.tp, self.flagged + self.positives, "nothing is positive or predicted positive")

    def row(self: "Confusion[Counts, Rates]", index: int) -> "Confusion[int, float]":
        """One entry. Its undefined rates carry their reasons, which those in an array cannot."""
        return Confusion(int(self.tp[index]), int(self.fp[index]), int(self.fn[index]), int(self.tn[index]))

    @overload
    def cost(self: "Confusion[int, float]", *, fp: float, fn: float) -> float: ...
    @overload
    def cost(self: "Confusion[Counts, Rates]", *, fp: float, fn: float) -> Rates: ...
    def cost(self, *, fp: float, fn: float) -> float | Rates:
        """The total price of the mistakes, given the price of one of each kind."""
        return 1.0 * fp * self.fp + fn * self.fn


def confusion(
    labels: ArrayLike, scores: ArrayLike, threshold: float, *, positive: Positive = "high"
) -> Confusion[int, float]:
    """Count the four outcomes at one threshold, from labels and scores of shape (n,).

    A score equal to the threshold is predicted positive, whichever end `positive` names.

    >>> m = confusion([1, 1, 0, 0], [0.9, 0.4, 0.5, 0.1], 0.5)
    >>> m.tp, m.fp, m.fn, m.tn, m.precision
    (1, 1, 1, 1, 0.5)
    """
    truth, values = checked(labels, scores)
    if math.isnan(threshold):
        raise ValueError("The threshold is undefined.")
    flagged = values >= threshold if direction(positive) > 0 else values <= threshold
    tp = int(np.count_nonzero(flagged & truth))
    fp, fn = int(np.count_nonzero(flagged)) - tp, int(np.count_nonzero(truth)) - tp
    return Confusion(tp, fp, fn, len(truth) - tp - fp - fn)
