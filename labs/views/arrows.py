from typing import Annotated

import numpy as np
from pydantic import Field

from analytics.figures import planes
from analytics.figures.style import SOLID_COLOURS, Drawing
from labs.bench import Position
from labs.format.schema import Formula, Schema, Text
from labs.formulas.display import display
from labs.formulas.scope import Scope
from labs.formulas.values import column, numeric
from labs.frames import Frame
from labs.problems import Problem
from labs.views.chart import Chart, Pair, chart_text, defined_numbers, finite, pair_of, range_of

MAX_CELLS = 10_000
Point = tuple[float, float]


class Arrow(Schema):
    shorthand = "to"

    start: Pair | None = None
    to: Pair


class Plane(Chart):
    arrows: Annotated[dict[Text, Arrow], Field(max_length=len(SOLID_COLOURS))] = {}
    x_label: Text | None = None
    y_label: Text | None = None

    def plane(self, at: Position, x_range: Point, y_range: Point, surface: planes.Surface | None = None) -> Frame:
        scope = at.scope
        names = tuple(chart_text(name, scope) for name in self.arrows)
        labels = chart_text(self.x_label, scope), chart_text(self.y_label, scope)
        figure = at.bench.remember(
            (id(self), names, labels, x_range, y_range, id(surface)),
            lambda: planes.plane(names, x_range=x_range, y_range=y_range, labels=labels, surface=surface),
        )
        ends = [
            (pair_of(a.start, scope) if a.start else (0.0, 0.0), pair_of(a.to, scope)) for a in self.arrows.values()
        ]
        rows = [[name, *map(_point, pair)] for name, pair in zip(names, ends, strict=True)]
        drawing = Drawing(figure, [planes.arrow(*pair) for pair in ends])
        return self.chart(scope, drawing, ["What", "From", "To"], [*rows, *_extremes(surface)], tall=340)


class Arrows(Plane):
    """Named arrows on squared paper."""

    kind = "arrows"

    arrows: Annotated[dict[Text, Arrow], Field(min_length=1, max_length=len(SOLID_COLOURS))]
    x_range: Pair
    y_range: Pair

    def frame(self, at: Position) -> Frame:
        return self.plane(at, range_of(self.x_range, at.scope), range_of(self.y_range, at.scope))


class Contour(Plane):
    """Lines of equal height over a grid, which may carry arrows."""

    kind = "contour"

    x: Formula
    y: Formula
    z: Formula

    def frame(self, at: Position) -> Frame:
        columns = self._columns(at.scope)
        surface = at.bench.remember((id(self), *(hash(c.tobytes()) for c in columns)), lambda: self._surface(*columns))
        return self.plane(at, (surface.x[0], surface.x[-1]), (surface.y[0], surface.y[-1]), surface)

    def _columns(self, scope: Scope) -> tuple[np.ndarray, ...]:
        z = self.z.read(scope, lambda value: numeric(column(value)))
        return self.x.read(scope, defined_numbers), self.y.read(scope, defined_numbers), z

    def _surface(self, x: np.ndarray, y: np.ndarray, z: np.ndarray) -> planes.Surface:
        (xs, across), (ys, down) = np.unique(x, return_inverse=True), np.unique(y, return_inverse=True)
        if not len(x) == len(y) == len(z) == len(xs) * len(ys) <= MAX_CELLS or min(len(xs), len(ys)) < 2:
            raise Problem(self.line, f"`x`, `y` and `z` need a row for each point of a grid(), up to {MAX_CELLS:,}.")
        heights = np.full((len(ys), len(xs)), np.nan)
        heights[down, across] = z
        return planes.Surface(xs.tolist(), ys.tolist(), [list(map(finite, row)) for row in heights.tolist()])


def _point(point: Point) -> str:
    return f"({display(point[0])}, {display(point[1])})"


def _extremes(surface: planes.Surface | None) -> list[list[str]]:
    if not surface or np.isnan(heights := np.array(surface.z, dtype=np.float64)).all():
        return []
    places = {"Lowest": np.nanargmin(heights), "Highest": np.nanargmax(heights)}
    cells = {name: divmod(int(place), len(surface.x)) for name, place in places.items()}
    return [
        [f"{name} point, {display(float(heights[row, across]))}", _point((surface.x[across], surface.y[row])), ""]
        for name, (row, across) in cells.items()
    ]
