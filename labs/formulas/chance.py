"""Functions for probability. Draws use `RandomState`, whose streams never change, since keys may rest on them."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from labs.formulas.operators import whole
from labs.formulas.values import Value, column, number, numeric, same_length

MAX_DRAWS = 100_000


def binomial(successes: Value, tries: Value, chance: Value) -> Value:
    n, p, k = _count(tries), number(chance), np.asarray(numeric(successes))
    if not 0 <= p <= 1:
        raise ValueError("A chance lies between 0 and 1.")
    is_possible = (k == np.floor(k)) & (k >= 0) & (k <= n)
    hits = np.where(is_possible, k, 0).astype(np.int64)
    log_factorial = np.append(0, np.log(np.arange(1, n + 1)).cumsum())
    ways = log_factorial[n] - log_factorial[hits] - log_factorial[n - hits]
    odds = np.where(hits > 0, hits * np.log(p), 0) + np.where(hits < n, (n - hits) * np.log1p(-p), 0)
    return np.where(np.isnan(k), np.nan, is_possible * np.exp(ways + odds))


def draw(values: Value, shares: Value, n: Value, seed: Value) -> Value:
    same_length(column(values), weights := numeric(column(shares)))
    if (weights < 0).any() or not math.isclose(weights.sum(), 1):
        raise ValueError("The shares must add up to 1.")
    return values[_random(seed).choice(len(values), _count(n), p=weights / weights.sum())]


def noise(n: Value, seed: Value) -> Value:
    return _random(seed).standard_normal(_count(n))


def _count(n: Value) -> int:
    if not 0 <= whole(n) <= MAX_DRAWS:
        raise ValueError(f"Expected a count from 0 to {MAX_DRAWS:,}.")
    return whole(n)


def _random(seed: Value) -> RandomState:
    if not 0 <= whole(seed) < 2**32:
        raise ValueError("A seed is a whole number from 0 to 4,294,967,295.")
    return RandomState(whole(seed))


FUNCTIONS: dict[str, Callable[..., Value]] = {"binomial": binomial, "draw": draw, "noise": noise}
