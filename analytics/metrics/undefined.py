"""The one policy for a value that does not exist: it is NaN, never 0, and a single one carries its reason."""

from typing import Any, Self

import numpy as np


class Undefined(float):
    """NaN with a reason. `math.isnan` is true of it, and anything computed from it is NaN too."""

    reason: str

    def __new__(cls, reason: str) -> Self:
        value = super().__new__(cls, "nan")
        value.reason = reason
        return value

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self.reason,)

    def __repr__(self) -> str:
        return f"Undefined({self.reason!r})"


def ratio(part: Any, whole: Any, reason: str) -> Any:
    """`part / whole` for two counts or two arrays of counts, undefined where `whole` is 0."""
    if isinstance(whole, np.ndarray):
        return np.divide(part, whole, out=np.full(whole.shape, np.nan), where=whole != 0)
    return part / whole if whole else Undefined(reason)
