"""Metrics for a binary classifier, as a plain numpy library. Nothing here needs Django."""

from analytics.metrics.baselines import ideal_scores, majority, random_scores
from analytics.metrics.breakdown import Groups, Subgroups, subgroups
from analytics.metrics.costs import Cheapest, cheapest
from analytics.metrics.counts import Confusion, confusion
from analytics.metrics.folds import CrossValidation, cross_validate
from analytics.metrics.intervals import (
    Interval,
    bootstrap_auc,
    bootstrap_auc_difference,
    bootstrap_difference,
    bootstrap_mean,
    bootstrap_metrics,
)
from analytics.metrics.logistic import Logistic, fit_logistic
from analytics.metrics.pairs import PairEstimate, pair_auc
from analytics.metrics.probabilities import Calibration, brier, calibration
from analytics.metrics.splits import assign_folds, split
from analytics.metrics.thresholds import Curve, Sweep, sweep
from analytics.metrics.undefined import Undefined

__all__ = [
    "Calibration",
    "Cheapest",
    "Confusion",
    "CrossValidation",
    "Curve",
    "Groups",
    "Interval",
    "Logistic",
    "PairEstimate",
    "Subgroups",
    "Sweep",
    "Undefined",
    "assign_folds",
    "bootstrap_auc",
    "bootstrap_auc_difference",
    "bootstrap_difference",
    "bootstrap_mean",
    "bootstrap_metrics",
    "brier",
    "calibration",
    "cheapest",
    "confusion",
    "cross_validate",
    "fit_logistic",
    "ideal_scores",
    "majority",
    "pair_auc",
    "random_scores",
    "split",
    "subgroups",
    "sweep",
]
