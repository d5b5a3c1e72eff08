"""`sweep`, with its AUC and average precision, against the quickest route through scikit-learn."""

from functools import partial

import numpy as np
from sklearn.metrics import confusion_matrix_at_thresholds

from analytics.metrics import sweep
from benchmarks import samples, timing


def ours(labels: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    swept = sweep(labels, scores)
    return swept.roc_auc, swept.average_precision


def peer(labels: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    _, fp, _, tp, _ = confusion_matrix_at_thresholds(labels, scores)
    auc = np.trapezoid(np.append(0, tp), np.append(0, fp)) / (tp[-1] * fp[-1])
    return float(auc), float(np.dot(np.diff(tp, prepend=0), tp / (tp + fp)) / tp[-1])


def run() -> None:
    timing.heading("Sweep", "scikit-learn", "Faster by")
    for name, labels, scores in samples.predictions():
        np.testing.assert_allclose(ours(labels, scores), peer(labels, scores), rtol=1e-9)
        jobs = partial(ours, labels, scores), partial(peer, labels, scores)
        own, other = timing.medians(*jobs, rounds=300 if len(labels) == 1_000 else 9)
        timing.row(name, own, other, other / own)
