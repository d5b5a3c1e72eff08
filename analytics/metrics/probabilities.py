"""Whether scores can be believed as probabilities."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from analytics.metrics.counts import Counts, Rates
from analytics.metrics.inputs import Positive, checked, direction
from analytics.metrics.undefined import Undefined, ratio

MAX_BINS = 10_000
NOT_PROBABILITIES = "the scores are not all between 0 and 1"


@dataclass(frozen=True, eq=False)
class Calibration:
    """One entry for each bin. An empty bin's `predicted` and `observed` are undefined."""

    low: Rates
    high: Rates
    n: Counts
    predicted: Rates
    observed: Rates


def brier(labels: ArrayLike, scores: ArrayLike, *, positive: Positive = "high") -> float:
    """The mean squared gap between probability and outcome. With `positive="low"`, the probability is 1 − score.

    >>> brier([1, 0], [0.5, 0.5])
    0.25
    """
    truth, values = checked(labels, scores)
    if (chances := _chances(values, positive)) is None:
        return Undefined(NOT_PROBABILITIES)
    return ratio(float(np.square(chances - truth).sum()), len(truth), "there are no rows")


def calibration(
    labels: ArrayLike,
    scores: ArrayLike,
    *,
    bins: int = 10,
    strategy: Literal["uniform", "quantile"] = "uniform",
    positive: Positive = "high",
) -> Calibration:
    """Predicted and observed rates, in bins of equal width or of equal size. A bin includes its upper edge.

    >>> calibration([0, 1, 1, 1], [0.25, 0.25, 0.75, 1], bins=2).observed.tolist()
    [0.5, 1.0]
    """
    truth, values = checked(labels, scores)
    if (chances := _chances(values, positive)) is None:
        raise ValueError(f"There is no calibration to measure, because {NOT_PROBABILITIES}.")
    if not 1 <= bins <= MAX_BINS:
        raise ValueError(f"bins must be from 1 to {MAX_BINS:,}.")
    if strategy not in ("uniform", "quantile"):
        raise ValueError(f'strategy must be "uniform" or "quantile", not {strategy!r}.')
    edges = np.arange(bins + 1) / bins
    if strategy == "quantile" and len(chances):
        edges = np.quantile(chances, edges)
    places = np.searchsorted(edges[1:-1], chances)
    n = np.bincount(places, minlength=bins)
    predicted, observed = (ratio(np.bincount(places, column, bins), n, "") for column in (chances, truth))
    return Calibration(edges[:-1], edges[1:], n, predicted, observed)


def _chances(scores: Rates, positive: Positive) -> Rates | None:
    chances = scores if direction(positive) > 0 else 1 - scores
    return None if len(scores) and (scores.min() < 0 or scores.max() > 1) else chances
