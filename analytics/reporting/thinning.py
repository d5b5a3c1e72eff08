"""Curves with few enough points to draw. Areas are computed from the whole curve, never from these."""

import numpy as np

POINTS = 400


def thinned(x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """Points of the curve that are evenly spaced along it, so that a steep or jagged stretch keeps its shape."""
    defined = np.isfinite(x) & np.isfinite(y)
    x, y = x[defined], y[defined]
    if len(x) > 2 * POINTS:
        along = np.append(0, np.cumsum(np.abs(np.diff(x)) + np.abs(np.diff(y))))
        after = np.searchsorted(along, np.linspace(0, along[-1], POINTS)).clip(1, len(x) - 1)
        # Both ends of a segment are kept, or the long one that tied scores make would lose its corner.
        kept = np.unique([0, *(after - 1), *after, len(x) - 1])
        x, y = x[kept], y[kept]
    return {"x": x, "y": y}
