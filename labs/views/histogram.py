from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from analytics.figures import amounts
from analytics.figures.style import SOLID_COLOURS
from labs.bench import Position
from labs.format.schema import Formula, Text
from labs.formulas.display import display
from labs.formulas.scope import Scope
from labs.formulas.values import Value
from labs.frames import Frame
from labs.views.chart import Chart, NamedLines, chart_text, defined_numbers, finite, lines_of

BINS = 30
MAX_BINS = 200


class Histogram(Chart):
    """How many values fall in each bin. A bin holds its lower edge, and the last one holds both."""

    kind = "histogram"
    shorthand = "of"

    of: Formula | None = None
    series: Annotated[dict[Text, Formula], Field(max_length=len(SOLID_COLOURS))] = {}
    weights: Formula | None = None
    edges: Formula | None = None
    x_label: Text | None = None
    y_label: Text | None = None
    lines: NamedLines = {}

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.of) == bool(self.series) or (self.weights and self.series):
            raise ValueError("A histogram has `of`, which may have `weights`, or else `series`.")
        return self

    def frame(self, at: Position) -> Frame:
        scope = at.scope
        named = {chart_text(name, scope): formula for name, formula in self.series.items()}
        formulas = {chart_text(self.y_label, scope, "Count"): self.of} if self.of else named
        columns = {name: formula.read(scope, defined_numbers) for name, formula in formulas.items()}
        edges = self._edges(np.concatenate(list(columns.values())), scope)
        counts = {name: self._counts(values, edges, scope) for name, values in columns.items()}
        x_label, lines = chart_text(self.x_label, scope, "Value"), lines_of(self.lines, scope)
        bins = [f"{display(low)} to {display(high)}" for low, high in pairwise(edges)]
        rows = [[name, *map(display, row)] for name, *row in zip(bins, *counts.values(), strict=True) if any(row)]
        rows += [[f"{name}: a line at {display(x)}", *[""] * len(counts)] for name, x in lines]
        drawing = amounts.histogram(counts, edges, x_label=x_label, lines=lines)
        return self.chart(scope, drawing, [x_label, *counts], rows)

    def _edges(self, values: np.ndarray, scope: Scope) -> list[float]:
        def holding_all(value: Value) -> np.ndarray:
            edges = defined_numbers(value)
            if not 2 <= len(edges) <= MAX_BINS + 1 or (np.diff(edges) <= 0).any():
                raise ValueError(f"The edges must rise, and make from 1 to {MAX_BINS} bins.")
            if values.min() < edges[0] or values.max() > edges[-1]:
                raise ValueError(f"The edges must take in every value, from {values.min():g} to {values.max():g}.")
            return edges

        if self.edges:
            return self.edges.read(scope, holding_all).tolist()
        return _round_edges(np.unique(values))

    def _counts(self, values: np.ndarray, edges: list[float], scope: Scope) -> list[float]:
        def weighed(weights: Value) -> np.ndarray:
            return np.histogram(values, edges, weights=defined_numbers(weights))[0]

        counts = self.weights.read(scope, weighed) if self.weights else np.histogram(values, edges)[0]
        return [finite(round(float(count), 9)) or 0.0 for count in counts]


def _round_edges(distinct: np.ndarray) -> list[float]:
    """About `BINS` bins, whose width is 1, 2 or 5 times a power of ten."""
    low, high = float(distinct[0]), float(distinct[-1])
    wanted = max((high - low) / BINS, abs(low) * 1e-9, 1e-100) if high > low else max(abs(low) / 100, 0.01)
    power = 10.0 ** np.floor(np.log10(wanted))
    width = next(step * power for step in (1, 2, 5, 10) if step * power >= wanted * 0.8)
    places = np.arange(np.floor(low / width), np.floor(high / width) + 2)
    edges = [float(f"{edge:.12g}") for edge in places * width]
    return [min(edges[0], low), *edges[1:-1], max(edges[-1], high)]
