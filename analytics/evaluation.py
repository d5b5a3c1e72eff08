"""All that is measured of a person's own predictions. The report page and `evaluate` both read it from here."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from analytics import metrics
from analytics.metrics.counts import Counts, Rates
from analytics.metrics.grouping import CROSS, Grouping
from analytics.metrics.inputs import Positive, direction
from analytics.metrics.resampling import Progress
from analytics.metrics.undefined import ratio
from analytics.predictions import MAX_GROUPS, MAX_ROWS, read_predictions

MIN_SIZE = 30
MAX_PRICE = 1e12
MAX_SCORE = 1e300


class Choices(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    label: str
    score: str
    sheet: str | None = None
    positive_label: str | None = None
    positive: Positive = "high"
    threshold: Annotated[float, Field(ge=-MAX_SCORE, le=MAX_SCORE)] | None = None
    fp: Annotated[float, Field(ge=0, le=MAX_PRICE)] = 1
    fn: Annotated[float, Field(ge=0, le=MAX_PRICE)] = 1
    groups: list[str] = []
    min_size: Annotated[int, Field(ge=1, le=MAX_ROWS)] = MIN_SIZE


@dataclass(frozen=True, eq=False)
class Breakdown:
    """The groups of one column, or of a pair of columns, at several thresholds."""

    column: str
    values: list[str]
    positives: Counts
    negatives: Counts
    tp: Counts
    """Of shape (thresholds, groups), as is `fp`."""
    fp: Counts
    roc_auc: list[float]
    average_precision: list[float]

    def at(self, place: int) -> metrics.Groups:
        tp, fp = self.tp[place], self.fp[place]
        columns, values = np.full(len(tp), self.column, object), np.array(self.values, object)
        is_mostly_positive = self.positives.sum() > self.negatives.sum()
        return metrics.Groups(
            tp,
            fp,
            self.positives - tp,
            self.negatives - fp,
            columns,
            values,
            ratio(self.positives if is_mostly_positive else self.negatives, self.positives + self.negatives, ""),
            np.array(self.roc_auc),
        )

    def only(self, places: Counts) -> Self:
        def picked(part: Any) -> Any:
            if isinstance(part, list):
                return [part[place] for place in places]
            return part[..., places] if isinstance(part, np.ndarray) else part

        return type(self)(*map(picked, vars(self).values()))


class Evaluation:
    def __init__(self, data: bytes, choices: Choices) -> None:
        self.choices = choices
        reading = choices.model_dump(include={"label", "score", "sheet", "positive_label", "groups"})
        self.predictions = read = read_predictions(data, **reading)
        self.swept = metrics.sweep(read.labels, read.scores, positive=choices.positive)
        self.cheapest = metrics.cheapest(self.swept, fp=choices.fp, fn=choices.fn)
        self.brier = metrics.brier(read.labels, read.scores, positive=choices.positive)
        self.notes = list(read.notes)

    @property
    def has_probabilities(self) -> bool:
        return not np.isnan(self.brier)

    def calibration(self) -> metrics.Calibration | None:
        read, positive = self.predictions, self.choices.positive
        return metrics.calibration(read.labels, read.scores, positive=positive) if self.has_probabilities else None

    def auc(self, progress: Progress | None = None) -> metrics.Interval:
        read = self.predictions
        # More rows narrow the interval, so fewer resamples still fix its ends to the three decimals that are shown.
        resamples = min(2_000, max(200, 100_000_000 // len(read)))
        return metrics.bootstrap_auc(
            read.labels, read.scores, resamples=resamples, positive=self.choices.positive, progress=progress
        )

    def intervals(self, threshold: float) -> dict[str, metrics.Interval]:
        return metrics.bootstrap_metrics(self.swept.at(threshold), fp=self.choices.fp, fn=self.choices.fn)

    def breakdowns(self, thresholds: Rates, *, crossed: bool) -> Iterator[Breakdown]:
        """For each column and, if `crossed`, each pair. The thresholds must rise."""
        read, columns = self.predictions, self.predictions.groups
        if not columns:
            return
        sign = direction(self.choices.positive)
        # A row's level is how many of the thresholds flag it.
        levels = np.searchsorted((sign * thresholds)[:: int(sign)], sign * read.scores, side="right")
        cells = 2 * levels + read.labels
        for names in [*combinations(columns, 1), *(combinations(columns, 2) if crossed else ())]:
            if math.prod(len(columns[name].values) for name in names) > MAX_GROUPS:
                self.notes.append(f"{CROSS.join(names)} is left out, since it makes over {MAX_GROUPS:,} groups.")
                continue
            grouping = Grouping.crossed([columns[name] for name in names])
            counts = grouping.count(cells, 2 * len(thresholds) + 2).reshape(len(grouping.values), -1, 2)
            at_least = counts[:, ::-1].cumsum(axis=1)[:, ::-1]
            (negatives, positives), (fp, tp) = at_least[:, 0].T, at_least[:, 1:][:, :: int(sign)].T
            sweeps = (
                metrics.sweep(read.labels[rows], read.scores[rows], positive=self.choices.positive)
                for rows in grouping.rows()
            )
            aucs, precisions = map(list, zip(*((one.roc_auc, one.average_precision) for one in sweeps), strict=True))
            yield Breakdown(CROSS.join(names), grouping.values, positives, negatives, tp, fp, aucs, precisions)
