"""AUC as what it means: the share of random pairs in which the positive outranks the negative."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analytics.metrics.counts import Counts, Rates
from analytics.metrics.inputs import Positive, checked, direction
from analytics.metrics.resampling import Progress
from analytics.metrics.undefined import Undefined

MAX_PAIRS = 10_000_000
CHECKPOINTS = 150


@dataclass(frozen=True, eq=False)
class PairEstimate:
    estimate: float
    pairs: Counts
    """How many pairs had been drawn at each checkpoint. They are evenly spaced on a log scale."""
    running: Rates


def pair_auc(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    pairs: int = 100_000,
    seed: int = 0,
    positive: Positive = "high",
    progress: Progress | None = None,
) -> PairEstimate:
    """Draw pairs of one positive and one negative, with replacement. A tie counts half."""
    truth, values = checked(labels, scores)
    if not 1 <= pairs <= MAX_PAIRS:
        raise ValueError(f"pairs must be from 1 to {MAX_PAIRS:,}.")
    positives, negatives = (np.sort(direction(positive) * values[rows]) for rows in (truth, ~truth))
    if not len(positives) or not len(negatives):
        reason = f"there are no {'negatives' if len(positives) else 'positives'}"
        return PairEstimate(Undefined(reason), np.empty(0, np.int64), np.empty(0))
    random, wins = np.random.default_rng(seed), []
    drawn = np.unique(np.geomspace(min(10, pairs), pairs, CHECKPOINTS).round().astype(np.int64))
    for so_far, more in zip(drawn, np.diff(drawn, prepend=0), strict=True):
        a, b = random.choice(positives, more), random.choice(negatives, more)
        wins.append(np.count_nonzero(a > b) + np.count_nonzero(a == b) / 2)
        if progress:
            progress(float(so_far / pairs))
    running = np.cumsum(wins) / drawn
    return PairEstimate(float(running[-1]), drawn, running)
