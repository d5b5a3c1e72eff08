"""The kinds of input that simulations take, with their limits."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field, PlainValidator

MAX_ROWS = 1_000_000
MAX_COLUMNS = 200
MAX_CELLS = 10_000_000


def _numbers(value: Any) -> np.ndarray:
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
        raise ValueError("Expected a column of numbers.")
    if not 0 < len(value) <= MAX_ROWS:
        raise ValueError(f"Expected from 1 to {MAX_ROWS:,} rows, not {len(value):,}.")
    if not np.isfinite(value).all():
        raise ValueError(f"Row {np.argmin(np.isfinite(value))} is undefined.")
    # One type, so that equal columns give equal jobs.
    return value.astype(np.float64, copy=False)


def _columns(value: Any) -> dict[str, np.ndarray]:
    if not isinstance(value, dict):
        raise ValueError("Expected a table.")
    if not 0 < len(value) <= MAX_COLUMNS or sum(map(len, value.values())) > MAX_CELLS:
        raise ValueError(f"A job takes a table of at most {MAX_COLUMNS} columns and {MAX_CELLS:,} cells.")
    return value


Numbers = Annotated[np.ndarray, PlainValidator(_numbers)]
Columns = Annotated[dict[str, np.ndarray], PlainValidator(_columns)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Share = Annotated[float, Field(gt=0, lt=1)]
