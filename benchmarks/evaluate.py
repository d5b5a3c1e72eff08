"""The `evaluate` command, against a script that reads the file with pandas and measures less with scikit-learn."""

import tempfile
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import timing
from benchmarks.commands import python

SCRIPT = """
import sys, pandas
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score
table = pandas.read_csv(sys.argv[1])
for rows in [table, *(rows for _, rows in table.groupby("site"))]:
    print(roc_auc_score(rows.label, rows.score), average_precision_score(rows.label, rows.score))
    print(confusion_matrix(rows.label, rows.score >= 0.5))
"""


def run() -> None:
    timing.heading("`evaluate`, with intervals", "A script, without", "Faster by")
    random = np.random.default_rng()
    for rows in (1_000, 100_000, 2_000_000):
        scores = random.beta(1, 4, rows)
        columns = {
            "label": 1 * (random.random(rows) < scores),
            "score": scores,
            "site": random.choice(list("abcde"), rows),
        }
        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            pd.DataFrame(columns).to_csv(file.name, index=False)
            ours = partial(python, "manage.py", "evaluate", file.name, "--label=label", "--score=score", "--group=site")
            own, other = timing.medians(ours, partial(python, "-c", SCRIPT, file.name), rounds=3)
        timing.row(f"{rows:,} rows", own, other, other / own)
