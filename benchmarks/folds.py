"""Five folds by seven values of C, against `LogisticRegressionCV`. Both start from the same DataFrame.

`TELCO_CSV` may name a copy of IBM's Telco sample, to add a row for it.
"""

import os
import warnings
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import KFold

from analytics.metrics import cross_validate
from benchmarks import samples, timing

C_VALUES = [0.001, 0.01, 0.1, 0.5, 1, 5, 10]


def ours(features: pd.DataFrame, labels: np.ndarray) -> np.ndarray:
    return cross_validate(features, labels, c_values=C_VALUES, folds=5, seed=1).auc


def peer(features: pd.DataFrame, labels: np.ndarray) -> np.ndarray:
    folds = KFold(5, shuffle=True, random_state=1)
    search = LogisticRegressionCV(Cs=C_VALUES, cv=folds, solver="newton-cholesky", scoring="roc_auc", refit=False)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        return search.fit(pd.get_dummies(features, dtype=float).to_numpy(), labels).scores_[True].T


def synthetic(rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    random = np.random.default_rng()
    codes, numbers = random.integers(3, size=(8, rows)), random.normal(size=(3, rows))
    odds = random.normal(size=8) @ (codes == 0) / 2 + numbers.sum(axis=0) / 2 - 1
    columns = {f"text {n}": np.array(["a", "b", "c"])[column] for n, column in enumerate(codes)}
    columns |= {f"number {n}": column * 30**n for n, column in enumerate(numbers)}
    return pd.DataFrame(columns), odds > random.logistic(size=rows)


def telco(path: str) -> tuple[pd.DataFrame, np.ndarray]:
    table = pd.read_csv(path, na_values=" ").fillna({"TotalCharges": 0})
    return table.drop(columns=["customerID", "Churn"]), (table["Churn"] == "Yes").to_numpy()


def run() -> None:
    timing.heading("5 folds by 7 values of C", "scikit-learn", "Faster by")
    tables = {"Telco, 7,043 rows": partial(telco, path)} if (path := os.environ.get("TELCO_CSV")) else {}
    for name, make in (tables | {f"{rows:,} rows": partial(synthetic, rows) for rows in samples.SIZES}).items():
        features, labels = make()
        np.testing.assert_allclose(ours(features, labels), peer(features, labels), atol=2e-3)
        jobs = partial(ours, features, labels), partial(peer, features, labels)
        own, other = timing.medians(*jobs, rounds=9 if len(labels) < 10_000 else 1)
        timing.row(name, own, other, other / own)
