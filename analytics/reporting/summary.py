"""An evaluation at one threshold, as `evaluate` prints it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from analytics import metrics
from analytics.evaluation import Breakdown, Evaluation
from analytics.metrics.counts import CELLS, RATES
from analytics.reporting.stops import stop_for

GAPS = ("accuracy", "precision", "recall", "fpr")


def summary(found: Evaluation, threshold: float, *, crossed: bool) -> dict[str, Any]:
    """Numbers that do not exist are `Undefined`, with their reasons."""
    choices, m, auc = found.choices, found.swept.at(threshold), found.auc()
    breakdowns, bins = list(found.breakdowns(np.array([threshold]), crossed=crossed)), found.calibration()
    intervals = {"roc_auc": auc, **found.intervals(threshold)}
    measured = {one.column: (groups := one.at(0))[groups.n >= choices.min_size] for one in breakdowns}
    return {
        "n": m.n,
        "positives": m.positives,
        "positive_label": found.predictions.positive_label,
        "positive": choices.positive,
        "threshold": threshold,
        "roc_auc": auc.estimate,
        "average_precision": found.swept.average_precision,
        "brier": found.brier,
        "baseline": metrics.majority(found.predictions.labels).accuracy,
        "at_threshold": _matrix(m) | {"cost": m.cost(fp=choices.fp, fn=choices.fn)},
        "cheapest": {"threshold": stop_for(found.swept, found.cheapest.threshold), "cost": found.cheapest.cost},
        "intervals": {name: {"low": one.low, "high": one.high} for name, one in intervals.items()},
        "calibration": bins
        and [
            dict(zip(vars(bins), row, strict=True))
            for row in zip(*(c.tolist() for c in vars(bins).values()), strict=True)
        ],
        "groups": [row for one in breakdowns for row in _groups(one, choices.min_size)],
        "gaps": {column: {rate: groups.gap(rate) for rate in GAPS} for column, groups in measured.items()},
        "notes": found.notes,
    }


def with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: with_nulls(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(with_nulls, value))
    return None if isinstance(value, float) and math.isnan(value) else value


def lines(found: dict[str, Any]) -> Iterator[str]:
    at, cheapest = found["at_threshold"], found["cheapest"]
    side = "above" if found["positive"] == "high" else "below"
    yield f"{found['n']:,} rows, of which {found['positives']:,} have the positive label, {found['positive_label']}."
    yield f"Flagging at or {side} {found['threshold']}: " + ", ".join(f"{cell.upper()} {at[cell]:,}" for cell in CELLS)
    yield f"The cheapest threshold is {cheapest['threshold']}, at a cost of {_cell(cheapest['cost'])}.\n"
    values = {name: found[name] for name in ("roc_auc", "average_precision", "brier", "baseline")}
    values |= {name: at[name] for name in (*RATES, "cost")}
    yield from _table(
        ["measure", "value", "95% interval"], [_measure(*row, found["intervals"]) for row in values.items()]
    )
    for column, gaps in found["gaps"].items():
        groups, shown = [row for row in found["groups"] if row["column"] == column], ("n", *GAPS, "roc_auc", "baseline")
        rows = [[row["value"], *(row[name] for name in shown)] for row in groups if row["measured"]]
        yield ""
        yield from _table([column, *shown], [*rows, ["(gap)", *(gaps.get(name, "") for name in shown)]])
        if small := [f"{row['value']} ({row['n']})" for row in groups if not row["measured"]]:
            yield f"Too few rows to measure (see --min-size): {', '.join(small)}"
    if bins := [list(row.values()) for row in found["calibration"] or () if row["n"]]:
        yield ""
        yield from _table(
            ["probability", "n", "predicted", "observed"], [[f"{a} to {b}", *rest] for a, b, *rest in bins]
        )
    yield from (f"\nNote: {note}" for note in found["notes"])


def _matrix(m: metrics.Confusion[int, float]) -> dict[str, float]:
    return {name: getattr(m, name) for name in (*CELLS, *RATES)}


def _groups(breakdown: Breakdown, min_size: int) -> Iterator[dict[str, Any]]:
    groups = breakdown.at(0)
    for place, baseline in enumerate(groups.baseline.tolist()):
        m = groups.row(place)
        yield {
            "column": breakdown.column,
            "value": breakdown.values[place],
            "n": m.n,
            **_matrix(m),
            "roc_auc": breakdown.roc_auc[place],
            "average_precision": breakdown.average_precision[place],
            "baseline": baseline,
            "measured": m.n >= min_size,
        }


def _measure(name: str, value: float, intervals: dict[str, Any]) -> list[Any]:
    low, high = intervals.get(name, {"low": "", "high": ""}).values()
    reason = next((one.reason for one in (value, low) if isinstance(one, metrics.Undefined)), None)
    return [name, value, f"({reason})" if reason else f"{_cell(low)} to {_cell(high)}" if name in intervals else ""]


def _table(heading: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterator[str]:
    cells = [heading, *(list(map(_cell, row)) for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for name, *rest in cells:
        yield "  ".join([name.ljust(first), *map(str.rjust, rest, widths)]).rstrip()


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return "undefined" if math.isnan(value) else f"{value:,.4f}"
    return f"{value:,}" if isinstance(value, int) else value
