"""Cross-validation of a logistic regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from analytics.metrics.counts import Rates
from analytics.metrics.features import Features
from analytics.metrics.inputs import finite
from analytics.metrics.logistic import Trainer
from analytics.metrics.resampling import Progress
from analytics.metrics.splits import assign_folds
from analytics.metrics.thresholds import sweep
from analytics.metrics.undefined import ratio


@dataclass(frozen=True, eq=False)
class CrossValidation:
    c_values: Rates
    auc: Rates
    """Of shape (len(c_values), folds). It is undefined for a fold that holds only one label."""

    @property
    def mean(self) -> Rates:
        """For each C, over the folds that have an AUC."""
        return self._averaged(self.auc)

    @property
    def spread(self) -> Rates:
        """The standard deviation of those folds, as numpy's `std` gives it."""
        return np.sqrt(self._averaged(np.square(self.auc - self.mean[:, None])))

    def _averaged(self, values: Rates) -> Rates:
        return ratio(np.nansum(values, axis=1), np.isfinite(values).sum(axis=1), "")


def cross_validate(
    features: Any,
    labels: ArrayLike,
    *,
    c_values: Sequence[float] | Rates = (1.0,),
    folds: int = 5,
    seed: int = 0,
    stratified: bool = False,
    progress: Progress | None = None,
) -> CrossValidation:
    """The AUC on each fold of a model trained on the others, from a DataFrame of text and number columns."""
    penalties = finite(c_values, "values of C")
    trainer = Trainer(Features.of(features), labels)
    assigned = assign_folds(trainer.truth, folds, seed=seed, stratified=stratified)
    auc, rising = np.empty((len(penalties), folds)), np.argsort(penalties)
    for fold in range(folds):
        held = np.flatnonzero(assigned == fold)
        test, models = (
            trainer.features.take(held),
            trainer.path(np.flatnonzero(assigned != fold), penalties[rising].tolist()),
        )
        for done, (place, model) in enumerate(zip(rising, models, strict=True), 1):
            auc[place, fold] = sweep(trainer.truth[held], model.margins(test)).roc_auc
            if progress:
                progress((fold + done / len(penalties)) / folds)
    return CrossValidation(penalties, auc)
