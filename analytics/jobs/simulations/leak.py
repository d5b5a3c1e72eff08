"""What happens when rare rows are multiplied before the test set is put aside."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from analytics import metrics
from analytics.jobs.simulations.fields import Seed, Share
from analytics.jobs.spec import Context, Spec

# SMOTE draws each new row towards one of this many neighbours.
NEIGHBOURS = 5
MAX_WORK = 50_000_000
Rows = tuple[np.ndarray, np.ndarray]


class ResamplingLeak(Spec):
    """Trains a forest in both orders on synthetic rows, and scores each on its own test set and on fresh rows."""

    kind = "resampling_leak"

    rows: Annotated[int, Field(ge=100, le=50_000)] = 2_000
    features: Annotated[int, Field(ge=1, le=100)] = 10
    prevalence: Annotated[float, Field(gt=0, lt=0.5)] = 0.05
    shift: Annotated[float, Field(ge=0, le=10)] = 0.65
    shifted: Annotated[int, Field(ge=0)] = 3
    trees: Annotated[int, Field(ge=1, le=300)] = 30
    test: Share = 0.3
    fresh: Annotated[int, Field(ge=100, le=100_000)] = 5_000
    method: Literal["smote", "copy"] = "smote"
    seed: Seed = 0

    @model_validator(mode="after")
    def _feasible(self) -> Self:
        if self.shifted > self.features:
            raise ValueError("`shifted` cannot be more than `features`.")
        positives = round(self.rows * self.prevalence)
        if min(positives * (1 - self.test), positives * self.test) < NEIGHBOURS + 1:
            raise ValueError(f"Each side of the split needs {NEIGHBOURS + 1} positives. Raise `rows` or `prevalence`.")
        if self.rows * self.features * self.trees > MAX_WORK:
            raise ValueError(f"`rows` × `features` × `trees` can be at most {MAX_WORK:,}.")
        return self

    def compute(self, context: Context) -> dict[str, Any]:
        random = np.random.default_rng(self.seed)
        collected, fresh = self._draw(random, self.rows), self._draw(random, self.fresh)
        train, test = self._split(self._balance(collected))
        context.progress(0.3)
        leaky = self._judge(train, test, fresh)
        context.progress(0.7)
        train, test = self._split(collected)
        return {"leaky": leaky, "honest": self._judge(self._balance(train), test, fresh)}

    def _draw(self, random: np.random.Generator, size: int) -> Rows:
        features = random.standard_normal((size, self.features))
        labels = np.arange(size) < round(size * self.prevalence)
        features[labels, : self.shifted] += self.shift
        return features, labels.astype(np.int64)

    def _balance(self, rows: Rows) -> Rows:
        from imblearn.over_sampling import SMOTE, RandomOverSampler

        sampler = SMOTE(k_neighbors=NEIGHBOURS) if self.method == "smote" else RandomOverSampler()
        return sampler.set_params(random_state=self.seed).fit_resample(*rows)

    def _split(self, rows: Rows) -> tuple[Rows, Rows]:
        from sklearn.model_selection import train_test_split

        x, x_test, y, y_test = train_test_split(*rows, test_size=self.test, stratify=rows[1], random_state=self.seed)
        return (x, y), (x_test, y_test)

    def _judge(self, train: Rows, test: Rows, fresh: Rows) -> dict[str, Any]:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(self.trees, random_state=self.seed).fit(*train)
        scored = {"test": test, "fresh": fresh}
        return {name: _scored(labels, forest.predict_proba(x)[:, 1]) for name, (x, labels) in scored.items()}


def _scored(labels: np.ndarray, scores: np.ndarray) -> dict[str, Any]:
    return {"labels": labels, "scores": scores, "auc": metrics.sweep(labels, scores).roc_auc}
