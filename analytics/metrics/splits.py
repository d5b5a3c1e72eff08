"""Which rows are held out. At the same seed they are scikit-learn's, so a student can repeat them in a notebook."""

import math

import numpy as np
from numpy.typing import ArrayLike

from analytics.metrics.counts import Counts
from analytics.metrics.inputs import binary


def split(rows: int, share: float, *, seed: int = 0) -> tuple[Counts, Counts]:
    """The numbers of the rows that are kept and of those held out, in the order that `train_test_split` gives."""
    if not 0 < share < 1 or (held := math.ceil(share * rows)) >= rows:
        raise ValueError(f"Holding out a share of {share} of {rows} rows leaves one side with none.")
    order = np.random.RandomState(seed).permutation(rows)
    return order[held:], order[:held]


def assign_folds(labels: ArrayLike, folds: int, *, seed: int = 0, stratified: bool = False) -> Counts:
    """Each row's fold, as a shuffled `KFold` or `StratifiedKFold` deals them."""
    truth, random = binary(labels, "labels"), np.random.RandomState(seed)
    if not 2 <= folds <= len(truth):
        raise ValueError(f"folds must be from 2 to the number of rows, {len(truth)}, not {folds}.")
    assigned = np.empty(len(truth), np.int64)
    # Dealing places round the folds in turn keeps their sizes within one of each other.
    dealt = np.arange(len(truth)) % folds
    if not stratified:
        assigned[random.permutation(len(truth))] = np.sort(dealt)
        return assigned
    like_first = truth == truth[0]
    for rows, places in zip((like_first, ~like_first), np.split(dealt, [like_first.sum()]), strict=True):
        assigned[rows] = random.permutation(np.sort(places))
    return assigned
