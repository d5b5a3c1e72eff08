"""Draws rows with replacement, and says only how many came from each cell.

A cell holds rows that a statistic cannot tell apart. Every route here is exactly an ordinary bootstrap.
"""

from collections.abc import Callable, Iterator

import numpy as np

from analytics.metrics.counts import Counts

Progress = Callable[[float], None]

# Work is done in pieces of this many values, which fit the processor's cache and bound the memory.
PIECE = 2**16
# Drawing a cell's count takes about as long as drawing this many rows.
ROWS_FOR_A_CELL = 20


def resampled_counts(sizes: Counts, resamples: int, seed: int, progress: Progress | None) -> Iterator[Counts]:
    """Arrays of shape (some resamples, cells), from each cell's size."""
    random, rows = np.random.Generator(np.random.SFC64(seed)), int(sizes.sum())
    if np.count_nonzero(sizes) * ROWS_FOR_A_CELL <= rows:
        draw, at_once = _by_cell(random, sizes), max(1, PIECE // len(sizes))
    elif rows <= PIECE:
        draw, at_once = _by_row(random, sizes), max(1, PIECE // max(rows, len(sizes)))
    else:
        draw, at_once = _by_piece(random, sizes), 1
    for done in range(0, resamples, at_once):
        if progress:
            progress(done / resamples)
        yield draw(min(at_once, resamples - done))


def _by_cell(random: np.random.Generator, sizes: Counts) -> Callable[[int], Counts]:
    # Empty cells stay out of it, since numpy gives the last cell whatever rounding has left over.
    used, rows = np.flatnonzero(sizes), sizes.sum()

    def draw(resamples: int) -> Counts:
        counts = np.zeros((resamples, len(sizes)), np.int64)
        counts[:, used] = random.multinomial(rows, sizes[used] / rows, size=resamples)
        return counts

    return draw


def _by_row(random: np.random.Generator, sizes: Counts) -> Callable[[int], Counts]:
    cells = np.repeat(np.arange(len(sizes)), sizes)

    def draw(resamples: int) -> Counts:
        drawn = cells.take(random.integers(len(cells), size=(resamples, len(cells))), mode="wrap")
        drawn += len(sizes) * np.arange(resamples)[:, None]
        return np.bincount(drawn.ravel(), minlength=resamples * len(sizes)).reshape(resamples, -1)

    return draw


def _by_piece(random: np.random.Generator, sizes: Counts) -> Callable[[int], Counts]:
    """First how many draws land in each piece of the rows, then where in it."""
    cells = np.repeat(np.arange(len(sizes)), sizes)
    spans = [(piece[0], piece - piece[0]) for piece in np.split(cells, range(PIECE, len(cells), PIECE))]
    shares, rows = [len(places) / len(cells) for _, places in spans], len(cells)

    def draw(resamples: int) -> Counts:
        counts = np.zeros(len(sizes), np.int64)
        for (first, places), landed in zip(spans, random.multinomial(rows, shares), strict=True):
            found = np.bincount(places.take(_below(random, len(places), landed), mode="wrap"))
            counts[first : first + len(found)] += found
        return counts[None]

    return draw


def _below(random: np.random.Generator, limit: int, size: int) -> np.ndarray:
    if limit < PIECE:
        return random.integers(limit, size=size, dtype=np.uint16)
    # Any 16 bits name a row of a whole piece, and raw bits come four times as fast.
    return random.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size]
