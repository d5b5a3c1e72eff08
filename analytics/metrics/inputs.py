"""Checks on labels and scores. A bad value is refused by its index, never dropped."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Positive = Literal["high", "low"]


def checked(labels: ArrayLike, scores: ArrayLike) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """Labels as booleans and scores as finite floats, both of shape (n,)."""
    truth, values = _numbers(labels, "labels"), _numbers(scores, "scores").astype(np.float64, copy=False)
    if len(truth) != len(values):
        raise ValueError(f"There are {len(truth)} labels but {len(values)} scores.")
    if not np.isfinite(values).all():
        index = int(np.argmin(np.isfinite(values)))
        raise ValueError(f"Scores must be finite numbers, but the one at index {index} is {values[index]}.")
    if truth.dtype == np.bool_:
        return truth, values
    is_positive = truth == 1
    if np.count_nonzero(is_positive) != np.count_nonzero(truth):
        index = int(np.argmax(~is_positive & (truth != 0)))
        raise ValueError(f"Labels must be 0 or 1, but the one at index {index} is {truth[index]}.")
    return is_positive, values


def direction(positive: Positive) -> float:
    """The factor that turns scores so that the positive end is the high one."""
    if not isinstance(positive, str) or positive not in ("high", "low"):
        raise ValueError(f'positive must be "high" or "low", not {positive!r}.')
    return 1.0 if positive == "high" else -1.0


def _numbers(values: ArrayLike, name: str) -> NDArray:
    if np.ma.is_masked(values):
        raise ValueError(f"The {name} have masked values. Drop those rows first.")
    array = np.asarray(values)
    if array.ndim != 1:
        raise ValueError(f"The {name} must be one column, not an array of shape {array.shape}.")
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind in "cmM":
        raise ValueError(f"The {name} must be real numbers, not {array.dtype}.")
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The {name} must be numbers: {error}.") from None
