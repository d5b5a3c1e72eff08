"""Training one model, and cross-validating over C."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from analytics import metrics
from analytics.jobs.simulations.fields import Columns, Numbers, Seed, Share
from analytics.jobs.spec import Context, Spec
from analytics.metrics.features import Features
from analytics.metrics.inputs import binary
from analytics.metrics.logistic import ONE_LABEL, Trainer

MAX_FITS = 200


class Learning(Spec):
    features: Columns
    labels: Numbers
    seed: Seed = 0

    @model_validator(mode="after")
    def _a_label_for_each_row(self) -> Self:
        if (rows := len(next(iter(self.features.values())))) != len(self.labels):
            raise ValueError(f"There are {len(self.labels):,} labels for {rows:,} rows of features.")
        return self


class Train(Learning):
    """Splits the rows, trains on one side and scores both. Only a logistic regression keeps its `model`."""

    kind = "train"

    family: Literal["logistic", "tree", "forest", "boosting"] = "logistic"
    validation: Share = 0.25
    train_on_validation: bool = False
    c: Annotated[float, Field(ge=1e-12, le=1e12)] = 1
    depth: Annotated[int, Field(ge=1, le=50)] = 6
    trees: Annotated[int, Field(ge=1, le=300)] = 100

    def compute(self, context: Context) -> dict[str, Any]:
        features, labels = Features.of(self.features), binary(self.labels, "labels")
        train, validation = metrics.split(len(labels), self.validation, seed=self.seed)
        studied = np.arange(len(labels)) if self.train_on_validation else train
        context.progress(0.1)
        if self.family == "logistic":
            model = next(Trainer(features, labels).path(studied, [self.c]))
            scores, kept = model.scores(features), {"model": model.weights()}
        else:
            scores, kept = self._scores_of_trees(features.matrix(), labels, studied), {}
        sides = {"train": train, "validation": validation}
        return kept | {side: {"labels": self.labels[rows], "scores": scores[rows]} for side, rows in sides.items()}

    def _scores_of_trees(self, matrix: np.ndarray, labels: np.ndarray, studied: np.ndarray) -> np.ndarray:
        from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
        from sklearn.tree import DecisionTreeClassifier

        if len(np.unique(labels[studied])) < 2:
            raise ValueError(ONE_LABEL)
        model = {
            "tree": DecisionTreeClassifier(),
            "forest": RandomForestClassifier(self.trees),
            "boosting": HistGradientBoostingClassifier(max_iter=self.trees),
        }[self.family].set_params(max_depth=self.depth, random_state=self.seed)
        return model.fit(matrix[studied], labels[studied]).predict_proba(matrix)[:, 1]


class CrossValidate(Learning):
    kind = "cross_validate"

    c_values: Numbers
    folds: Annotated[int, Field(ge=2, le=20)] = 5
    stratified: bool = False

    @model_validator(mode="after")
    def _affordable(self) -> Self:
        if len(self.c_values) * self.folds > MAX_FITS:
            raise ValueError(f"`folds` × the number of `c_values` can be at most {MAX_FITS}.")
        return self

    def compute(self, context: Context) -> dict[str, Any]:
        found = metrics.cross_validate(
            self.features,
            self.labels,
            c_values=self.c_values,
            folds=self.folds,
            seed=self.seed,
            stratified=self.stratified,
            progress=context.progress,
        )
        places, folds = np.indices(found.auc.shape).reshape(2, -1)
        each = {"c": self.c_values[places], "fold": folds + 1, "auc": found.auc.ravel()}
        return {"c": self.c_values, "mean": found.mean, "spread": found.spread, "folds": each}
