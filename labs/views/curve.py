import json
import math
from dataclasses import replace
from functools import cached_property
from html import escape
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from analytics.figures import curves
from analytics.figures.style import SERIES_COLOURS
from labs.bench import Position
from labs.format.schema import Formula, Name, Schema, Text
from labs.formulas.display import display
from labs.formulas.scope import Scope
from labs.formulas.values import Value, column, numeric
from labs.frames import Frame
from labs.problems import Problem, unknown
from labs.views.base import View, html_of
from labs.views.chart import NamedLines, Pair, chart_text, finite, lines_of, range_of

MAX_POINTS = 20_000
Points = tuple[float | None, ...]
Scale = Literal["plain", "percent", "log", "log percent"]


class Series(Schema):
    x: Formula
    y: Formula
    mark: Pair | None = None
    fill: bool = False
    dots: bool = False


class Curve(View):
    """Lines through two columns or, where `x` and `y` are single numbers, traced along a control."""

    kind = "curve"

    wide: bool = False
    x: Formula | None = None
    y: Formula | None = None
    mark: Pair | None = None
    fill: bool = False
    series: Annotated[dict[Text, Series], Field(max_length=len(SERIES_COLOURS))] = {}
    along: Name | None = None
    reveal: Literal["all", "visited"] = "all"
    title: Text | None = None
    x_label: Text | None = None
    y_label: Text | None = None
    mark_label: Text | None = None
    lines: NamedLines = {}
    x_range: Pair | None = None
    y_range: Pair | None = None
    x_scale: Scale = "plain"
    y_scale: Scale = "plain"

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if [bool(self.x), bool(self.y)] != [not self.series] * 2:
            raise ValueError("A curve has `x` and `y`, or else `series`.")
        if self.series and (self.mark or self.fill):
            raise ValueError("With `series`, each one has its own `mark` and `fill`.")
        return self

    def frame(self, at: Position) -> Frame:
        axis, scope = self._axis(at), at.scope
        pairs = [(one.x, one.y) if axis is not None else one.mark for one in self._series]
        marks = [[finite(formula.number(scope)) for formula in pair] for pair in pairs if pair]
        x_label, y_label = self._labels(at)
        heights = ", ".join(
            display(math.nan if y is None else y, ".1%" * ("percent" in self.y_scale), trim=False) for _, y in marks
        )
        label = chart_text(self.mark_label, scope, heights and f"{y_label}: {heights}")
        across = f"against {x_label}" if axis is None else "at each position"
        visited = {"axis": axis} if self.reveal == "visited" else None
        return {
            "title": html_of(self.title, scope, f"{y_label} <em>{across}</em>"),
            "figure": self._figure(at, axis, x_label, y_label, marked=bool(marks)),
            "marks": json.dumps({"points": marks, "label": label, "visited": visited}, separators=(",", ":")),
        }

    @cached_property
    def _series(self) -> list[Series]:
        if self.x and self.y:
            return [Series.model_construct(line=self.line, x=self.x, y=self.y, mark=self.mark, fill=self.fill)]
        return list(self.series.values())

    def _axis(self, at: Position) -> int | None:
        """Which control the curve is traced along, if any."""
        names, x = list(at.bench.controls), self._series[0].x
        if self.along and self.along not in names:
            raise Problem(self.line, unknown("control", self.along, names))
        if (name := self.along or x.source) in names:
            return names.index(name)
        if isinstance(x(at.scope), np.ndarray):
            if self.reveal == "visited":
                raise Problem(self.line, "`reveal: visited` needs a curve that is traced along a control.")
            return None
        if len(names) != 1:
            raise Problem(self.line, "`x` is one number. Give columns, or name the control to trace in `along`.")
        return 0

    def _labels(self, at: Position) -> tuple[str, str]:
        first = self._series[0]
        control = at.bench.controls.get(first.x.source)
        x_label = chart_text(self.x_label or (control.label if control else None), at.scope, _words(first.x.source))
        return x_label, chart_text(self.y_label, at.scope, "Value" if self.series else _words(first.y.source))

    def _figure(self, at: Position, axis: int | None, x_label: str, y_label: str, *, marked: bool) -> str:
        names = tuple(chart_text(name, at.scope) for name in self.series) or (y_label,)
        lines = lines_of(self.lines, at.scope)
        across = _axis(x_label, self.x_range, self.x_scale, at.scope)
        # The default title names this axis already.
        up = replace(_axis(y_label, self.y_range, self.y_scale, at.scope), is_titled=bool(self.title and self.y_label))
        held = None if axis is None else (*at.setting[:axis], *at.setting[axis + 1 :])
        columns = [_columns(one, at.scope) for one in self._series] if axis is None else []

        def draw() -> str:
            self.charge(at.scope, sum(len(x) for x, _ in columns))
            points = [(_points(x), _points(y)) for x, y in columns] or self._trace(at, axis or 0)
            drawn = zip(names, points, self._series, strict=True)
            series = [curves.Series(name, x, y, one.fill, one.dots) for name, (x, y), one in drawn]
            figure = curves.curve(series, x=across, y=up, lines=lines, marked=marked)
            return json.dumps(figure, separators=(",", ":"))

        data = tuple(hash(one.tobytes()) for pair in columns for one in pair)
        return at.bench.remember((id(self), held, data, names, lines, across, up), draw)

    def _trace(self, at: Position, axis: int) -> list[tuple[Points, Points]]:
        settings = at.bench.along(at.setting, axis)

        def trace() -> list[tuple[Points, Points]]:
            scopes = (at.bench.at(setting).scope for setting in settings)
            rows = [[(finite(s.x.number(scope)), finite(s.y.number(scope))) for s in self._series] for scope in scopes]
            return [(tuple(x for x, _ in line), tuple(y for _, y in line)) for line in zip(*rows, strict=True)]

        return at.bench.remember((id(self), settings[0]), trace)


def _axis(label: str, ends: Pair | None, scale: Scale, scope: Scope) -> curves.Axis:
    return curves.Axis(label, ends and range_of(ends, scope), "log" in scale, "percent" in scale)


def _columns(series: Series, scope: Scope) -> tuple[np.ndarray, np.ndarray]:
    x, y = series.x.read(scope, _plottable), series.y.read(scope, _plottable)
    if len(x) != len(y):
        raise Problem(series.line, f"`x` has {len(x)} rows, but `y` has {len(y)}.")
    return x, y


def _plottable(value: Value) -> np.ndarray:
    if len(column(value)) > MAX_POINTS:
        raise ValueError(f"A curve can have at most {MAX_POINTS:,} points.")
    return numeric(value)


def _points(values: np.ndarray) -> Points:
    return tuple(map(finite, values.tolist()))


def _words(source: str) -> str:
    """A label made from a formula: `m.recall` reads "Recall"."""
    name = source.rpartition(".")[2] if source.replace(".", "").isidentifier() else source
    return escape(name[:1].upper() + name[1:].replace("_", " "), quote=False)
