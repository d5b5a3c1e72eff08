"""Checks on labels and scores. A bad value is refused by its index, never dropped."""

from collections.abc import Sized
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Positive = Literal["high", "low"]


def checked(labels: ArrayLike, scores: ArrayLike) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """Labels as booleans and scores as finite floats, both of shape (n,)."""
    truth, values = binary(labels, "labels"), finite(scores, "scores")
    same_length(labels=truth, scores=values)
    return truth, values


def binary(values: ArrayLike, name: str) -> NDArray[np.bool_]:
    array = _numbers(values, name)
    if array.dtype == np.bool_:
        return array
    is_one = array == 1
    if np.count_nonzero(is_one) != np.count_nonzero(array != 0):
        index = int(np.argmax(~is_one & (array != 0)))
        raise ValueError(f"The {name} must be 0 or 1, but the one at index {index} is {array[index]}.")
    return is_one


def finite(values: ArrayLike, name: str) -> NDArray[np.float64]:
    array = _numbers(values, name).astype(np.float64, copy=False)
    if not np.isfinite(array).all():
        index = int(np.argmin(np.isfinite(array)))
        raise ValueError(f"The {name} must be finite numbers, but the one at index {index} is {array[index]}.")
    return array


def same_length(**columns: Sized) -> None:
    (first, expected), *others = ((name.replace("_", " "), len(column)) for name, column in columns.items())
    for name, length in others:
        if length != expected:
            raise ValueError(f"There are {expected} {first} but {length} {name}.")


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
