"""Inputs for the metrics' benchmarks. They are drawn afresh in each run, so nothing can be tuned to them."""

from collections.abc import Iterator

import numpy as np

SIZES = (1_000, 100_000, 1_000_000)


def predictions() -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """A name, labels and scores, at each size, without and with ties."""
    random = np.random.default_rng()
    for rows in SIZES:
        labels = (random.random(rows) < 0.2).astype(np.int64)
        scores = random.normal(labels, 1)
        yield f"{rows:,} rows, distinct scores", labels, scores
        yield f"{rows:,} rows, tied scores", labels, scores.round(2)
