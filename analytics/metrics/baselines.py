"""Models that know nothing, or everything, to set a real one against."""

import numpy as np
from numpy.typing import ArrayLike

from analytics.metrics.counts import Confusion, Rates
from analytics.metrics.inputs import Positive, binary, direction


def majority(labels: ArrayLike) -> Confusion[int, float]:
    """The matrix of always predicting the commoner label, or 0 where they tie.

    >>> majority([0, 0, 0, 1]).accuracy
    0.75
    """
    truth = binary(labels, "labels")
    positives = int(np.count_nonzero(truth))
    negatives = len(truth) - positives
    return Confusion(positives, negatives, 0, 0) if positives > negatives else Confusion(0, 0, positives, negatives)


def random_scores(labels: ArrayLike, *, seed: int = 0) -> Rates:
    """A score from 0 to 1 for each row, drawn once, so that every threshold judges the same model."""
    return np.random.RandomState(seed).random_sample(len(binary(labels, "labels")))


def ideal_scores(labels: ArrayLike, *, positive: Positive = "high") -> Rates:
    """Evenly spaced scores from 0 to 1 that rank every positive ahead of every negative.

    >>> ideal_scores([1, 0, 0]).tolist()
    [1.0, 0.0, 0.5]
    """
    truth = binary(labels, "labels")
    scores = np.empty(len(truth))
    scores[np.argsort(truth, kind="stable")] = np.linspace(0, 1, len(truth))
    return scores if direction(positive) > 0 else 1 - scores
