"""The thresholds at which a report's slider stops. Each is a short decimal, so that it can be typed elsewhere."""

import math
from collections.abc import Iterable, Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import count

import numpy as np

from analytics.metrics import Sweep

# Up to this many distinct scores, each one is a stop. Beyond it, there are at most this many even steps.
STEPS = 160
# A step that holds more than two of these parts of a class gets a stop at each part.
PARTS = 20
LARGEST = 1e300


def stops(swept: Sweep, wanted: Iterable[float]) -> np.ndarray:
    """Rising thresholds that include `wanted`, one that flags every row and one that flags none."""
    scores = swept.thresholds
    if max(abs(scores[0]), abs(scores[-1])) > LARGEST:
        raise ValueError(f"A chart cannot show scores beyond {LARGEST:g}.")
    if len(scores) <= STEPS:
        found = [*(stop_for(swept, score) for score in scores), _beyond(swept)]
    else:
        even = _even(swept)
        found = [*even, *_crowded(swept, even, swept.tp), *_crowded(swept, even, swept.fp)]
    return np.unique([*found, *wanted]) + 0.0


def stop_for(swept: Sweep, threshold: float) -> float:
    """A short threshold that flags the same rows as this one."""
    scores, sign = swept.thresholds, _sign(swept)
    flagged = int(np.count_nonzero(sign * scores >= sign * threshold))
    if not flagged:
        return _beyond(swept)
    score = float(scores[flagged - 1])
    if float(f"{score:.6g}") == score:
        return score
    return _shortened(score, scores[flagged] if flagged < len(scores) else -sign * math.inf, digits=4)


def _sign(swept: Sweep) -> int:
    return 1 if swept.positive == "high" else -1


def _shortened(score: float, limit: float, digits: int) -> float:
    """`score`, rounded towards `limit` to the fewest digits that stop short of it."""
    exact, rounding = _exact(score), ROUND_FLOOR if limit < score else ROUND_CEILING
    roundings = (float(exact.quantize(Decimal(1).scaleb(exact.adjusted() + 1 - n), rounding)) for n in count(digits))
    return next(short for short in roundings if short == score or min(score, limit) < short < max(score, limit))


def _exact(value: float) -> Decimal:
    return Decimal(repr(float(value)))


def _step(swept: Sweep) -> Decimal:
    """1, 2 or 5 times a power of ten."""
    least = (abs(_exact(swept.thresholds[0]) - _exact(swept.thresholds[-1])) or Decimal(1)) / STEPS
    return next(step for n in (1, 2, 5, 10) if (step := Decimal(n).scaleb(least.adjusted())) >= least)


def _beyond(swept: Sweep) -> float:
    """The first step that flags nothing."""
    top, sign, step = float(swept.thresholds[0]), _sign(swept), _step(swept)
    beyond = float(sign * step * (math.floor(sign * _exact(top) / step) + 1))
    # A step can be too small for a float to tell.
    return beyond if beyond != top else math.nextafter(top, sign * math.inf)


def _even(swept: Sweep) -> np.ndarray:
    """From the step that flags nothing to the one that flags all."""
    sign, step = _sign(swept), _step(swept)
    first, last = (math.floor(sign * _exact(swept.thresholds[end]) / step) for end in (0, -1))
    return np.array([_beyond(swept), *(float(sign * step * n) for n in range(first, last - 1, -1))])


def _crowded(swept: Sweep, even: np.ndarray, flagged: np.ndarray) -> Iterator[float]:
    """More stops where a class bunches up, as a rare event's scores do near 0. `flagged` counts that class."""
    sign = _sign(swept)
    parts = swept.thresholds[np.searchsorted(flagged, flagged[-1] * np.arange(1, PARTS + 1) / PARTS)]
    parts = np.unique(sign * parts)[::-1] * sign
    steps = np.searchsorted(-sign * even, -sign * parts)
    for n in range(len(parts) - 1):
        if steps[n] == steps[n + 1] and np.count_nonzero(steps == steps[n]) > 2:
            yield _shortened(float(parts[n]), (parts[n] + parts[n + 1]) / 2, digits=2)
