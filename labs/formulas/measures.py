"""The functions that judge a model. Each only checks its arguments and calls `analytics.metrics`."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from analytics import metrics
from analytics.metrics.breakdown import MEASURES, groupings_of
from labs.formulas.operators import whole
from labs.formulas.values import Record, Value, as_value, column, kind_of, number, numeric, table_of, truth

MAX_GROUPS = 10_000
SORTING = {"calibration", "ideal_scores", "scores", "subgroups", "sweep"}


def sweep(labels: Value, scores: Value, positive: Any = "high") -> Value:
    return metrics.sweep(_numbers(labels), _numbers(scores), positive=positive)


def at(swept: Value, threshold: Value) -> Value:
    if isinstance(threshold, np.ndarray):
        return _sweep(swept).at_each(numeric(threshold))
    return _sweep(swept).at(number(threshold))


def confusion(labels: Value, scores: Value, threshold: Value, positive: Any = "high") -> Value:
    if isinstance(threshold, np.ndarray):
        return at(sweep(labels, scores, positive), threshold)
    return metrics.confusion(_numbers(labels), _numbers(scores), number(threshold), positive=positive)


def counts(*, tp: Value, fp: Value, fn: Value, tn: Value) -> Value:
    cells = [whole(cell) for cell in (tp, fp, fn, tn)]
    if min(cells) < 0:
        raise ValueError("A count cannot be below 0.")
    return metrics.Confusion(*cells)


def cost(matrix: Value, *, fp: Value, fn: Value) -> Value:
    if not isinstance(matrix, metrics.Confusion):
        raise ValueError(f"cost() reads a confusion matrix, not {kind_of(matrix)}.")
    return matrix.cost(fp=number(fp), fn=number(fn))


def cheapest(swept: Value, *, fp: Value, fn: Value, max_flagged: Value = None, min_recall: Value = None) -> Value:
    cap, floor = (None if limit is None else number(limit) for limit in (max_flagged, min_recall))
    found = metrics.cheapest(_sweep(swept), fp=number(fp), fn=number(fn), max_flagged=cap, min_recall=floor)
    threshold = metrics.Undefined("flagging nothing is cheapest") if np.isinf(found.threshold) else found.threshold
    return as_value({"cost": found.cost, "threshold": threshold})


def brier(labels: Value, scores: Value, positive: Any = "high") -> Value:
    return metrics.brier(_numbers(labels), _numbers(scores), positive=positive)


def calibration(
    labels: Value, scores: Value, bins: Value = 10.0, strategy: Any = "uniform", positive: Any = "high"
) -> Value:
    found = metrics.calibration(
        _numbers(labels), _numbers(scores), bins=whole(bins), strategy=_word(strategy), positive=positive
    )
    return as_value(vars(found))


def subgroups(
    labels: Value,
    predicted: Value,
    groups: Value,
    *,
    min_size: Value = 1.0,
    baseline: Value = None,
    scores: Value = None,
    crossed: Value = False,
) -> Value:
    axes = groupings_of(table_of(groups).columns, len(groups))
    sizes = [len(grouping.values) for grouping in axes.values()]
    if (math.prod(size + 1 for size in sizes) if truth(crossed) else sum(sizes)) > MAX_GROUPS:
        raise ValueError(f"A formula can look at {MAX_GROUPS:,} subgroups at most.")
    found = metrics.subgroups(
        _numbers(labels),
        _numbers(predicted),
        axes,
        min_size=whole(min_size),
        intersections=crossed,
        baseline=None if baseline is None else whole(baseline),
        scores=None if scores is None else _numbers(scores),
    )
    tables = {name: partial(_table, found, name) for name in ("groups", "measured", "unmeasured")}
    gaps = Record({rate: partial(found.gap, rate) for rate in MEASURES})
    return Record({**tables, "overall": lambda: found.overall, "gap": lambda: gaps})


def scores(model: Value, rows: Value) -> Value:
    if set(table_of(model).columns) != {"column", "value", "is_text", "weight"}:
        raise ValueError("scores() reads the `model` in the result of a `train` job.")
    return metrics.Logistic.from_weights(model.columns).scores(table_of(rows).columns)


def _table(found: metrics.Subgroups, name: str) -> Value:
    return as_value(getattr(found, name).columns())


def _numbers(values: Value) -> np.ndarray:
    return numeric(column(values))


def _word(value: Value) -> Any:
    if not isinstance(value, str):
        raise ValueError(f"Expected text, not {kind_of(value)}.")
    return value


def _sweep(value: Value) -> metrics.Sweep:
    if not isinstance(value, metrics.Sweep):
        raise ValueError(f"Expected a sweep, not {kind_of(value)}.")
    return value


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{
        function.__name__: function
        for function in (at, brier, calibration, cheapest, confusion, cost, counts, scores, subgroups, sweep)
    },
    "ideal_scores": lambda labels, positive="high": metrics.ideal_scores(_numbers(labels), positive=positive),
    "majority": lambda labels: metrics.majority(_numbers(labels)),
    "random_scores": lambda labels, seed=0.0: metrics.random_scores(_numbers(labels), seed=whole(seed)),
}
