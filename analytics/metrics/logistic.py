"""L2 logistic regression by Newton's method: scikit-learn's objective, with an intercept that is not penalised."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.metrics.counts import Rates
from analytics.metrics.features import Features
from analytics.metrics.inputs import binary, same_length

# The fit ends when a step would lower the loss by less than this share of it.
TOLERANCE = 1e-11
MAX_STEPS = 500
ONE_LABEL = "The training rows all have the same label, so there is nothing to learn."


@dataclass(frozen=True, eq=False)
class Logistic:
    intercept: float
    slopes: dict[str, float]
    effects: dict[str, dict[Any, float]]
    """For each text column, the weight of each value. One that was not seen in training weighs nothing."""

    def margins(self, table: Any) -> Rates:
        """The log-odds of each row. They are added up column by column, so that equal rows tie exactly."""
        features = table if isinstance(table, Features) else Features.of(table)
        if lost := (self.slopes.keys() - features.numbers.keys()) | (self.effects.keys() - features.texts.keys()):
            raise ValueError(f"The model needs the column {min(lost)!r}, of the kind that it was trained on.")
        total = np.full(len(features), self.intercept)
        for name, slope in self.slopes.items():
            total += slope * features.numbers[name]
        for name, weights in self.effects.items():
            grouping = features.texts[name]
            total += np.array([weights.get(value, 0.0) for value in grouping.values]).take(grouping.codes)
        return total

    def scores(self, table: Any) -> Rates:
        """The probability that each row is positive."""
        return np.exp(-np.logaddexp(0, -self.margins(table)))

    def weights(self) -> dict[str, NDArray]:
        """The model as a table. The first row is the intercept, and a number column's row has no `value`."""
        rows = [("(intercept)", "", False, self.intercept), *((name, "", False, w) for name, w in self.slopes.items())]
        rows += [(name, value, True, w) for name, weights in self.effects.items() for value, w in weights.items()]
        kinds = {"column": object, "value": object, "is_text": bool, "weight": float}
        return {
            name: np.array(cells, kind)
            for (name, kind), cells in zip(kinds.items(), zip(*rows, strict=True), strict=True)
        }

    @classmethod
    def from_weights(cls, table: Mapping[str, NDArray]) -> Self:
        (*_, intercept), *rows = zip(*(table[name] for name in ("column", "value", "is_text", "weight")), strict=True)
        model = cls(intercept, {}, {})
        for column, value, is_text, weight in rows:
            if is_text:
                model.effects.setdefault(column, {})[value] = weight
            else:
                model.slopes[column] = weight
        return model


def fit_logistic(features: Any, labels: ArrayLike, *, c: float = 1.0) -> Logistic:
    """Fit to a DataFrame of text and number columns. Text is one-hot encoded, and numbers are not scaled."""
    return next(Trainer(Features.of(features), labels).path(None, [c]))


class Trainer:
    """Holds the features in the form that is quickest to fit. The models are those of the features as given."""

    def __init__(self, features: Features, labels: ArrayLike) -> None:
        self.features, self.truth = features, binary(labels, "labels")
        same_length(labels=self.truth, rows_of_features=features)
        if not len(features):
            raise ValueError("There are no rows to train on.")
        hot, numbers = features.one_hot(), np.array(list(features.numbers.values())).reshape(-1, len(features))
        self._centres = np.append(hot.mean(axis=1), numbers.mean(axis=1))
        hot -= self._centres[: len(hot), None]
        numbers -= self._centres[len(hot) :, None]
        # One-hot columns repeat each other. A rotation drops the repeats, and leaves the penalty as it is.
        variances, directions = np.linalg.eigh(hot @ hot.T)
        self._rotation = directions[:, variances > 1e-6]
        # Numbers are scaled instead, and their penalties with them, since rotating would drown the small ones.
        self._scales = np.abs(numbers).max(axis=1).clip(min=1)
        self._design = np.vstack([np.ones(len(features)), self._rotation.T @ hot, numbers / self._scales[:, None]])
        self._design *= np.where(self.truth, 1, -1)
        self._penalty = np.concatenate([[0], np.ones(self._rotation.shape[1]), self._scales**-2.0])
        self._earlier: dict[float, tuple[Rates, Rates | None]] = {}

    def path(self, rows: NDArray[np.integer] | None, c_values: Sequence[float]) -> Iterator[Logistic]:
        """A model for each value of C, trained on these rows. Each fit starts from the nearest one before it."""
        rows = np.arange(len(self.truth)) if rows is None else rows
        if self.truth[rows].all() or not self.truth[rows].any():
            raise ValueError(ONE_LABEL)
        design, texts = self._design.take(rows, axis=1), self.features.texts.values()
        seen = [np.bincount(grouping.codes[rows], minlength=len(grouping.values)) > 0 for grouping in texts]
        is_seen = np.concatenate([*seen, np.ones(len(self._scales), bool)])
        fit: tuple[Rates, Rates | None] = np.zeros(len(design)), None
        for c in c_values:
            if not 1e-12 <= c <= 1e12:
                raise ValueError(f"C must be from 1e-12 to 1e12, not {c}.")
            fit = self._earlier[c] = _minimise(design, self._penalty / c, *self._earlier.get(c, (fit[0], None)))
            yield self._model(fit[0], is_seen)

    def _model(self, solved: Rates, is_seen: NDArray[np.bool_]) -> Logistic:
        intercept, rotated, scaled = np.split(solved, [1, 1 + self._rotation.shape[1]])
        weights = np.append(self._rotation @ rotated, scaled / self._scales)
        remaining = iter((weights * is_seen).tolist())
        texts = self.features.texts.items()
        effects = {name: dict(zip(grouping.values, remaining, strict=False)) for name, grouping in texts}
        slopes = dict(zip(self.features.numbers, remaining, strict=True))
        return Logistic(float(intercept[0] - weights @ self._centres), slopes, effects)


def _minimise(design: Rates, penalty: Rates, weights: Rates, inverse: Rates | None) -> tuple[Rates, Rates]:
    """`design` has a column for each row, negated for a negative. An old inverse Hessian serves while it works well."""

    def loss_and_errors(at: Rates) -> tuple[float, Rates]:
        margins = at @ design
        small = np.exp(-np.abs(margins))
        loss = np.log1p(small).sum() - margins.clip(max=0).sum() + at @ (penalty * at) / 2
        return loss, np.maximum(small, margins < 0) / (1 + small)

    (loss, errors), last_gain = loss_and_errors(weights), np.inf
    for _ in range(MAX_STEPS):
        gradient = penalty * weights - design @ errors
        if inverse is None or gradient @ inverse @ gradient > last_gain / 20:
            inverse = _inverse_hessian(design, penalty, errors)
        step = inverse @ gradient
        if (last_gain := float(gradient @ step)) <= TOLERANCE * loss:
            return weights - step, inverse
        for _ in range(60):
            if (tried := loss_and_errors(weights - step))[0] < loss:
                break
            step, last_gain = step / 2, 0
        else:
            # No step lowers the loss in floating point.
            return weights, inverse
        weights, (loss, errors) = weights - step, tried
    raise ValueError("The fit did not converge. Try a smaller C.")


def _inverse_hessian(design: Rates, penalty: Rates, errors: Rates) -> Rates:
    weighted = design * np.sqrt(errors * (1 - errors))
    hessian = weighted @ weighted.T + np.diag(penalty)
    # Scaled to a unit diagonal and nudged, it can be inverted even where huge columns repeat each other.
    scale = np.outer(*[hessian.diagonal().clip(min=1e-300) ** -0.5] * 2)
    return np.linalg.inv(hessian * scale + 1e-13 * np.eye(len(scale))) * scale
