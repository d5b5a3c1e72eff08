"""A report job's output as the names that views.yaml reads."""

import math
from typing import Any

import numpy as np

from analytics.evaluation import Breakdown
from analytics.metrics import Confusion, Undefined
from analytics.metrics.counts import Counts, Rates
from labs.formulas.display import display
from labs.formulas.values import Table, Value, as_value

Output = dict[str, Any]

LISTED = 30


def exactly(number: float) -> str:
    """The shortest spelling that reads back as this very number."""
    return repr(float(number)).removesuffix(".0")


def fixed(result: Output) -> dict[str, Value]:
    counts, prices = _counts(result), {price: float(result["choices"][price]) for price in ("fp", "fn")}
    m, costs, (auc, low, high) = counts.row(0), counts.cost(**prices), result["auc"]
    flag_none, flag_all = prices["fn"] * m.positives, prices["fp"] * m.negatives
    least = float(costs[result["cheapest"]])
    return {
        **prices,
        **{name: as_value(curve) for name, curve in result["curves"].items()},
        **{name: result[name] for name in ("thresholds", "average_precision", "brier")},
        "n": float(m.n),
        "positives": float(m.positives),
        "base_rate": m.positives / m.n,
        "roc_auc": auc,
        "auc_low": low,
        "auc_high": high,
        "auc_interval": _interval([low, high], ".3f"),
        "costs": costs,
        "least": least,
        "cheapest": exactly(result["thresholds"][result["cheapest"]]),
        "no_model": min(flag_none, flag_all),
        "no_model_flags": "nothing" if flag_none <= flag_all else "everything",
        "model_helps": least < min(flag_none, flag_all) and not math.isclose(least, min(flag_none, flag_all)),
        "bins": result["calibration"] and _bins(result["calibration"]),
    }


def at_stop(result: Output, stop: int) -> dict[str, Value]:
    counts, prices = _counts(result), {price: result["choices"][price] for price in ("fp", "fn")}
    total, least = (counts.row(place).cost(**prices) for place in (stop, result["cheapest"]))
    ends, cost_format = result["intervals"].items(), ",d" if total >= 20 else ""
    return {
        "t": float(result["thresholds"][stop]),
        "m": counts.row(stop),
        "total": total,
        "is_cheapest": math.isclose(total, least, rel_tol=1e-15),
        "interval": as_value(
            {name: _interval(each[stop], cost_format if name == "cost" else ".3f") for name, each in ends}
        ),
    }


def of_grouping(grouping: Output, stop: int) -> dict[str, Value]:
    shown = Breakdown(**grouping["shown"])
    groups = shown.at(stop)
    rows = [groups.row(place) for place in range(len(groups))]
    # Held as objects, undefined rates keep their reasons for the table to show.
    rates = {rate: np.array([getattr(m, rate) for m in rows], object) for rate in ("recall", "fpr", "precision")}
    columns = {
        "name": groups.value,
        "accuracy": groups.accuracy,
        "baseline": groups.own_baseline,
        "roc_auc": np.array(shown.roc_auc, object),
        "n": groups.n.astype(float),
        "base_rate": groups.positives / groups.n,
    }
    gaps = {f"{rate}_gap": each[stop] for rate, each in grouping["gaps"].items()}
    return {"by": shown.column, "g": Table(rates | columns), **gaps}


def left_out(grouping: Output, result: Output) -> list[str]:
    small, shown = grouping["unmeasured"], len(grouping["shown"]["values"])
    sentences = [f"{grouping['measured'] + len(small):,} groups were looked at."]
    if shown < grouping["measured"]:
        sentences.append(f"These are the {shown} largest. The gaps and the command below cover all that were measured.")
    if small:
        listed = [f"{value} ({n:,})" for value, n in small[:LISTED]]
        listed += [f"and {len(small) - LISTED:,} more"] * (len(small) > LISTED)
        sentences.append(f"Not measured, with fewer than {result['choices']['min_size']:,} rows: {', '.join(listed)}.")
    return [" ".join(sentences)]


def _counts(result: Output) -> Confusion[Counts, Rates]:
    return Confusion(**result["counts"])


def _interval(ends: list[float], spec: str) -> str:
    low, high = ends
    if isinstance(low, Undefined):
        return "too few rows for an interval"
    # Such as a recall of 1: no resample can hold a miss, yet the next sample may.
    if low == high:
        return "no interval: the resamples never vary"
    return f"95%: {display(low, spec)} to {display(high, spec)}"


def _bins(bins: Output) -> Value:
    names = np.array([f"{low:.1f} to {high:.1f}" for low, high in zip(bins["low"], bins["high"], strict=True)], object)
    return as_value({key: column[bins["n"] > 0] for key, column in {**bins, "name": names}.items()})
