"""Bootstrap intervals, and AUC from random pairs."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from analytics import metrics
from analytics.jobs.simulations.fields import Columns, Numbers, Seed, Share
from analytics.jobs.spec import Context, Spec
from analytics.metrics.breakdown import group_names, groupings_of
from analytics.metrics.inputs import Positive

MAX_DRAWS = 2_000_000_000
MAX_GROUPS = 200


class Bootstrap(Spec):
    resamples: Annotated[int, Field(ge=10, le=20_000)] = 2_000
    level: Share = 0.95
    seed: Seed = 0

    @model_validator(mode="after")
    def _affordable(self) -> Self:
        rows = max(len(value) for _, value in self if isinstance(value, np.ndarray))
        if rows * self.resamples > MAX_DRAWS:
            raise ValueError(f"Rows × `resamples` can be at most {MAX_DRAWS:,}.")
        return self

    def options(self, context: Context) -> dict[str, Any]:
        return {"resamples": self.resamples, "level": self.level, "seed": self.seed, "progress": context.progress}


class BootstrapMean(Bootstrap):
    kind = "bootstrap_mean"

    values: Numbers

    def compute(self, context: Context) -> dict[str, Any]:
        return _output(metrics.bootstrap_mean(self.values, **self.options(context)))


class BootstrapAuc(Bootstrap):
    """With `against`, a second model's scores for the same rows, it is the difference in AUC."""

    kind = "bootstrap_auc"

    labels: Numbers
    scores: Numbers
    against: Numbers | None = None
    positive: Positive = "high"

    def compute(self, context: Context) -> dict[str, Any]:
        options = {"positive": self.positive, **self.options(context)}
        if self.against is None:
            return _output(metrics.bootstrap_auc(self.labels, self.scores, **options))
        return _output(metrics.bootstrap_auc_difference(self.labels, self.scores, self.against, **options))


class BootstrapMetrics(Bootstrap):
    kind = "bootstrap_metrics"

    labels: Numbers
    scores: Numbers
    threshold: float = 0.5
    positive: Positive = "high"
    fp: float = 1
    fn: float = 1

    def compute(self, context: Context) -> dict[str, Any]:
        matrix = metrics.confusion(self.labels, self.scores, self.threshold, positive=self.positive)
        intervals = metrics.bootstrap_metrics(matrix, fp=self.fp, fn=self.fn, **self.options(context))
        return {name: _output(interval) for name, interval in intervals.items()}


class BootstrapDifference(Bootstrap):
    """With `groups`, each group's rows are also resampled on their own."""

    kind = "bootstrap_difference"

    first: Numbers
    second: Numbers
    groups: Columns | None = None

    def compute(self, context: Context) -> dict[str, Any]:
        options = self.options(context)
        if self.groups is not None:
            options["progress"] = lambda share: context.progress(0)
        overall = _output(metrics.bootstrap_difference(self.first, self.second, **options))
        if self.groups is None:
            return overall
        axes = groupings_of(self.groups, len(self.first))
        column, value = group_names(axes)
        if len(value) > MAX_GROUPS:
            raise ValueError(f"There are {len(value):,} groups, and a job takes at most {MAX_GROUPS}.")
        found: list[tuple[float, ...]] = []
        for rows in (rows for grouping in axes.values() for rows in grouping.rows()):
            options["progress"] = lambda share: context.progress((len(found) + share) / len(value))
            one = metrics.bootstrap_difference(self.first[rows], self.second[rows], **options)
            found.append((len(rows), one.estimate, one.low, one.high))
        numbers = dict(zip(("n", "estimate", "low", "high"), np.array(found).T, strict=True))
        return {**overall, "groups": {"column": column, "value": value, **numbers}}


class PairAuc(Spec):
    kind = "pair_auc"

    labels: Numbers
    scores: Numbers
    pairs: Annotated[int, Field(ge=1, le=10_000_000)] = 100_000
    positive: Positive = "high"
    seed: Seed = 0

    def compute(self, context: Context) -> dict[str, Any]:
        drawn = metrics.pair_auc(
            self.labels,
            self.scores,
            pairs=self.pairs,
            seed=self.seed,
            positive=self.positive,
            progress=context.progress,
        )
        return {"estimate": drawn.estimate, "pairs": drawn.pairs, "running": drawn.running}


def _output(interval: metrics.Interval) -> dict[str, Any]:
    return {name: getattr(interval, name) for name in ("estimate", "low", "high", "samples", "undefined")}
