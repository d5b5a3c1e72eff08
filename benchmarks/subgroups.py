"""A table of rates by three categorical columns, against one pandas groupby and against fairlearn."""

import timeit
from functools import partial

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame, false_positive_rate
from sklearn.metrics import accuracy_score, precision_score, recall_score

from analytics.metrics import subgroups
from benchmarks import samples, timing

COLUMNS = {"region": 5, "tier": 4, "household": 3}
# Past this many rows, fairlearn's time is scaled up.
FAIRLEARN_ROWS = 100_000


def ours(labels: np.ndarray, predicted: np.ndarray, groups: pd.DataFrame) -> np.ndarray:
    found = subgroups(labels, predicted, groups).groups
    return np.array([found.accuracy, found.precision, found.recall, found.fpr]).T


def with_pandas(labels: np.ndarray, predicted: np.ndarray, groups: pd.DataFrame) -> np.ndarray:
    """One pass over the rows. Each column's table is then summed from its small result."""
    cells = groups.assign(cell=labels + 2 * predicted).groupby([*COLUMNS, "cell"], observed=False).size()
    counts, axes = cells.to_numpy().reshape(*COLUMNS.values(), 4), set(range(len(COLUMNS)))
    tn, fn, fp, tp = np.concatenate([counts.sum(axis=tuple(axes - {axis})) for axis in axes]).T
    return np.array([(tp + tn) / (tp + fp + fn + tn), tp / (tp + fp), tp / (tp + fn), fp / (fp + tn)]).T


def with_fairlearn(labels: np.ndarray, predicted: np.ndarray, groups: pd.DataFrame) -> np.ndarray:
    rates = {rate.__name__: rate for rate in (accuracy_score, precision_score, recall_score, false_positive_rate)}
    frame = partial(MetricFrame, metrics=rates, y_true=labels, y_pred=predicted)
    return np.concatenate([frame(sensitive_features=groups[name]).by_group for name in groups])


def run() -> None:
    random, slow = np.random.default_rng(), []
    timing.heading("Subgroup table", "pandas", "Faster by")
    # Ties make no difference once the scores are cut at a threshold.
    for _, labels, scores in list(samples.predictions())[::2]:
        codes = {name: random.integers(size, size=len(labels)) for name, size in COLUMNS.items()}
        groups = pd.DataFrame(
            {name: pd.Categorical.from_codes(codes[name], pd.Index(list("abcde"))[:n]) for name, n in COLUMNS.items()}
        )
        jobs = [partial(job, labels, (scores >= 0.5).astype(np.int64), groups) for job in (ours, with_pandas)]
        np.testing.assert_allclose(jobs[0](), jobs[1](), rtol=1e-12)
        own, other = timing.medians(*jobs, rounds=100 if len(labels) == 1_000 else 15)
        timing.row(f"{len(labels):,} rows", own, other, other / own)
        part = [column[:FAIRLEARN_ROWS] for column in jobs[0].args]
        np.testing.assert_allclose(ours(*part), with_fairlearn(*part), rtol=1e-12)
        once = timeit.timeit(partial(with_fairlearn, *part), number=1)
        slow.append((f"{len(labels):,} rows", own, once * len(labels) / len(part[0])))
    timing.heading("Subgroup table", "fairlearn", "Faster by")
    for name, own, other in slow:
        timing.row(name, own, other, other / own)
