"""Bootstrap intervals from 2,000 resamples. On large inputs a peer draws fewer, and its time is scaled up."""

import os
import tracemalloc
from functools import partial

import numpy as np
from scipy import stats

from analytics import metrics
from benchmarks import samples, timing

RESAMPLES = 2_000
# Without it, rapidstats overflows its threads' stacks.
os.environ["RUST_MIN_STACK"] = str(2**29)


def rapidstats_auc(labels: np.ndarray, scores: np.ndarray, resamples: int, method: str) -> tuple[float, float]:
    import rapidstats

    low, _, high = rapidstats.Bootstrap(iterations=resamples, sampling_method=method).roc_auc(labels, scores)
    return low, high


def scipy_rates(labels: np.ndarray, scores: np.ndarray, resamples: int) -> np.ndarray:
    def rates(cells: np.ndarray, axis: int) -> np.ndarray:
        tn, fn, fp, tp = (np.count_nonzero(cells == cell, axis=axis) for cell in range(4))
        accuracy, fpr = (tp + tn) / len(labels), fp / (fp + tn)
        return np.array([accuracy, tp / (tp + fp), tp / (tp + fn), fpr, 2 * tp / (2 * tp + fp + fn)])

    cells = (labels + 2 * (scores >= 0.5)).astype(np.int8)
    batch = max(1, 2_000_000 // len(labels))
    found = stats.bootstrap((cells,), rates, n_resamples=resamples, batch=batch, method="percentile", vectorized=True)
    return np.array(found.confidence_interval)


def our_rates(labels: np.ndarray, scores: np.ndarray) -> dict[str, metrics.Interval]:
    return metrics.bootstrap_metrics(metrics.confusion(labels, scores, 0.5), resamples=RESAMPLES)


def run() -> None:
    _auc()
    _rates()
    _memory()


def _auc() -> None:
    timing.heading("AUC interval", "rapidstats", "Faster by")
    for name, labels, scores in samples.predictions():
        fewer = min(RESAMPLES, 100_000_000 // len(labels))
        ours = partial(metrics.bootstrap_auc, labels, scores, resamples=RESAMPLES)
        peers = [partial(rapidstats_auc, labels, scores, fewer, method) for method in ("poisson", "multinomial")]
        found = ours()
        np.testing.assert_allclose([found.low, found.high], peers[0](), atol=(found.high - found.low) / 3)
        own, *others = timing.medians(ours, *peers, rounds=9 if len(labels) == 1_000 else 1)
        other = min(others) * RESAMPLES / fewer
        timing.row(name, own, other, other / own)


def _rates() -> None:
    timing.heading("Threshold-metric intervals", "scipy", "Faster by")
    for name, labels, scores in samples.predictions():
        fewer = min(RESAMPLES, 100_000_000 // len(labels))
        ours, peer = partial(our_rates, labels, scores), partial(scipy_rates, labels, scores, fewer)
        found = ours()["recall"]
        np.testing.assert_allclose([found.low, found.high], peer()[:, 2], atol=(found.high - found.low) / 3)
        own, other = timing.medians(ours, peer, rounds=9 if len(labels) == 1_000 else 3)
        timing.row(name, own, other * RESAMPLES / fewer, other * RESAMPLES / fewer / own)


def _memory() -> None:
    print(
        "\n| Peak memory added, 1,000,000 distinct scores | Baserate | The input | Times the input |\n|---|--:|--:|--:|"
    )
    *_, (_, labels, scores), _ = samples.predictions()
    other, given = scores + np.random.default_rng().normal(size=len(scores)), labels.nbytes + scores.nbytes
    for job in (
        partial(metrics.bootstrap_mean, scores),
        partial(metrics.bootstrap_auc, labels, scores),
        partial(metrics.bootstrap_auc_difference, labels, scores, other),
    ):
        tracemalloc.start()
        job(resamples=100)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| `{job.func.__name__}` | {peak / 1e6:.0f} MB | {given / 1e6:.0f} MB | {peak / given:.1f}× |")
