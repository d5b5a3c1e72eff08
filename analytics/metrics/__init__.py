"""Metrics for a binary classifier, as a plain numpy library. Nothing here needs Django."""

from analytics.metrics.counts import Confusion, confusion
from analytics.metrics.thresholds import Sweep, sweep
from analytics.metrics.undefined import Undefined

__all__ = ["Confusion", "Sweep", "Undefined", "confusion", "sweep"]
