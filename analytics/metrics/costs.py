"""The thresholds at which mistakes cost least."""

import math
from dataclasses import dataclass

import numpy as np

from analytics.metrics.counts import Confusion, Counts, Rates
from analytics.metrics.inputs import direction
from analytics.metrics.thresholds import Sweep
from analytics.metrics.undefined import Undefined


@dataclass(frozen=True, eq=False)
class Cheapest:
    cost: float
    thresholds: Rates
    """All that cost this little, from the one that flags fewest. An infinite one flags nothing."""

    @property
    def threshold(self) -> float:
        return float(self.thresholds[0]) if len(self.thresholds) else self.cost


def cheapest(
    swept: Sweep, *, fp: float, fn: float, max_flagged: float | None = None, min_recall: float | None = None
) -> Cheapest:
    """The least cost at these prices, among thresholds within a cap on alerts and a floor on recall.

    Flagging nothing is a candidate. Where no threshold meets the limits, the cost and the threshold are undefined.

    >>> from analytics.metrics import sweep
    >>> found = cheapest(sweep([1, 0, 0, 1], [0.9, 0.8, 0.7, 0.1]), fp=1, fn=10, max_flagged=3)
    >>> found.cost, found.threshold
    (10.0, 0.9)
    """
    if not (0 <= fp < math.inf and 0 <= fn < math.inf):
        raise ValueError("A price must be a finite number, and not below 0.")
    if min_recall is not None and not 0 <= min_recall <= 1:
        raise ValueError("min_recall must be from 0 to 1.")
    if max_flagged is not None and not max_flagged >= 0:
        raise ValueError("max_flagged cannot be below 0.")
    nothing = direction(swept.positive) * math.inf
    none = swept.at(nothing)
    m: Confusion[Counts, Rates] = Confusion(
        np.append(0, swept.tp), np.append(0, swept.fp), np.append(none.fn, swept.fn), np.append(none.tn, swept.tn)
    )
    costs = m.cost(fp=fp, fn=fn)
    if max_flagged is not None:
        costs[m.flagged > max_flagged] = math.inf
    if min_recall is not None:
        costs[~(m.recall >= min_recall)] = math.inf
    if (least := float(costs.min())) == math.inf:
        reason = "no threshold meets the limits" if none.positives else "there are no positives"
        return Cheapest(Undefined(reason), np.empty(0))
    # Three mistakes at 0.1 tie with one at 0.3, though their floats differ.
    return Cheapest(least, np.append(nothing, swept.thresholds)[costs <= least * (1 + 1e-15)])
