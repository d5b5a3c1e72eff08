"""The confusion matrix at every threshold, and the areas under its curves."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analytics.metrics.counts import Confusion, Counts, Rates
from analytics.metrics.inputs import Positive, checked, direction
from analytics.metrics.undefined import Undefined, ratio


@dataclass(frozen=True, eq=False)
class Curve:
    x: Rates
    y: Rates
    thresholds: Rates


@dataclass(frozen=True, eq=False)
class Sweep(Confusion[Counts, Rates]):
    """One entry for each distinct score, from the threshold that flags fewest rows to the one that flags all."""

    thresholds: Rates
    positive: Positive

    @property
    def roc_auc(self) -> float:
        """The share of positive-negative pairs that are ranked rightly, a tie counting half."""
        positives, negatives = self._class_sizes()
        if not positives or not negatives:
            return Undefined(f"there are no {'negatives' if positives else 'positives'}")
        # Twice each trapezoid's area is a whole number, so the sum is exact.
        doubled = self.fp[0] * self.tp[0] + np.dot(self.fp[1:] - self.fp[:-1], self.tp[1:] + self.tp[:-1])
        return int(doubled) / (2 * positives * negatives)

    @property
    def average_precision(self) -> float:
        """The precision at which each positive is first flagged, averaged, with no interpolation."""
        positives, _ = self._class_sizes()
        if not positives:
            return Undefined("there are no positives")
        weighted = self.tp / self.flagged
        weighted[0] *= self.tp[0]
        weighted[1:] *= self.tp[1:] - self.tp[:-1]
        return float(weighted.sum()) / positives

    @property
    def roc(self) -> Curve:
        """Recall against the false-positive rate, from the infinite threshold that flags nothing."""
        thresholds = np.append(direction(self.positive) * np.inf, self.thresholds)
        positives, negatives = self._class_sizes()
        return Curve(
            np.append(ratio(0, negatives, ""), self.fpr), np.append(ratio(0, positives, ""), self.recall), thresholds
        )

    @property
    def precision_recall(self) -> Curve:
        """Precision against recall. It has no point for flagging nothing, where precision is undefined."""
        return Curve(self.recall, self.precision, self.thresholds)

    def at(self, threshold: float) -> Confusion[int, float]:
        """The matrix at any threshold, whether or not it is one of the scores."""
        return self.at_each([threshold]).row(0)

    def at_each(self, thresholds: ArrayLike) -> Confusion[Counts, Rates]:
        """The matrices at a column of thresholds."""
        wanted = np.asarray(thresholds, dtype=np.float64)
        if np.isnan(wanted).any():
            raise ValueError("A threshold is undefined.")
        sign = -direction(self.positive)
        passed = np.searchsorted(sign * self.thresholds, sign * wanted, side="right")
        tp, fp = np.append(0, self.tp)[passed], np.append(0, self.fp)[passed]
        positives, negatives = self._class_sizes()
        return Confusion(tp, fp, positives - tp, negatives - fp)

    def _class_sizes(self) -> tuple[int, int]:
        return (int(self.tp[-1]), int(self.fp[-1])) if len(self.tp) else (0, 0)


def sweep(labels: ArrayLike, scores: ArrayLike, *, positive: Positive = "high") -> Sweep:
    """Count the four outcomes at every distinct score, from labels and scores of shape (n,).

    Tied scores are flagged together, so row order never matters.

    >>> s = sweep([1, 0, 1, 0], [0.9, 0.9, 0.5, 0.1])
    >>> s.thresholds.tolist(), s.tp.tolist(), s.fp.tolist(), s.roc_auc
    ([0.9, 0.5, 0.1], [1, 2, 2], [1, 1, 2], 0.625)
    """
    truth, values = checked(labels, scores)
    sign, n, positives = -direction(positive), len(values), int(np.count_nonzero(truth))
    # Sorting values is several times faster than sorting indices, so each class is sorted on its own.
    # A stable argsort then only has two runs to merge.
    by_class = np.empty(n)
    values.compress(truth, out=by_class[:positives])
    values.compress(~truth, out=by_class[positives:])
    by_class *= sign
    by_class[:positives].sort()
    by_class[positives:].sort()
    order = by_class.argsort(kind="stable")
    ranked = by_class[order]
    ends_tie = np.ones(n, dtype=np.bool_)
    np.not_equal(ranked[1:], ranked[:-1], out=ends_tie[:-1])
    tp = np.cumsum(order < positives, dtype=np.int64)
    last = np.flatnonzero(ends_tie)
    if len(last) < n:
        tp, ranked = tp[last], ranked[last]
    fp = last + 1 - tp
    return Sweep(tp, fp, positives - tp, n - positives - fp, thresholds=ranked * sign, positive=positive)
