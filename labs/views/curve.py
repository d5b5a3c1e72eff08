import json
import math
from functools import cached_property
from html import escape
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from analytics import figures
from labs.bench import Position
from labs.format.schema import Formula, Name, Schema, Text
from labs.formulas.display import display
from labs.formulas.scope import Scope
from labs.formulas.values import Value, column, numeric
from labs.frames import Frame
from labs.problems import Problem, unknown
from labs.views.base import View, html_of

MAX_POINTS = 20_000
# Beyond this, the span of an axis could overflow.
MAX_SIZE = 1e300
Points = tuple[float | None, ...]


class Series(Schema):
    x: Formula
    y: Formula
    mark: tuple[Formula, Formula] | None = None
    fill: bool = False
    dots: bool = False


class Curve(View):
    """Lines through two columns or, where `x` and `y` are single numbers, traced along a control."""

    kind = "curve"
    wide = False

    x: Formula | None = None
    y: Formula | None = None
    mark: tuple[Formula, Formula] | None = None
    fill: bool = False
    dots: bool = False
    series: Annotated[dict[Text, Series], Field(max_length=len(figures.SERIES_COLOURS))] = {}
    along: Name | None = None
    reveal: Literal["all", "visited"] = "all"
    title: Text | None = None
    x_label: Text | None = None
    y_label: Text | None = None
    mark_label: Text | None = None
    lines: Annotated[dict[Text, Formula], Field(max_length=10)] = {}

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if [bool(self.x), bool(self.y)] != [not self.series] * 2:
            raise ValueError("A curve has `x` and `y`, or else `series`.")
        if self.series and (self.mark or self.fill or self.dots):
            raise ValueError("With `series`, each one has its own `mark`, `fill` and `dots`.")
        return self

    def frame(self, at: Position) -> Frame:
        axis, scope = self._axis(at), at.scope
        pairs = [(one.x, one.y) if axis is not None else one.mark for one in self._series]
        marks = [[_finite(formula.number(scope)) for formula in pair] for pair in pairs if pair]
        x_label, y_label = self._labels(at)
        heights = ", ".join(display(math.nan if y is None else y) for _, y in marks)
        label = _text(self.mark_label, scope, heights and f"{y_label}: {heights}")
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
            return [Series.model_construct(**{key: getattr(self, key) for key in Series.model_fields})]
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
        x_label = _text(self.x_label or (control.label if control else None), at.scope, _words(first.x.source))
        return x_label, _text(self.y_label, at.scope, "Value" if self.series else _words(first.y.source))

    def _figure(self, at: Position, axis: int | None, x_label: str, y_label: str, *, marked: bool) -> str:
        names = tuple(_text(name, at.scope) for name in self.series) or (y_label,)
        lines = tuple((_text(name, at.scope), y.number(at.scope)) for name, y in self.lines.items())
        lines = tuple(line for line in lines if abs(line[1]) < MAX_SIZE)
        held = None if axis is None else (*at.setting[:axis], *at.setting[axis + 1 :])
        columns = [_columns(one, at.scope) for one in self._series] if axis is None else []

        def draw() -> str:
            self.charge(at.scope, sum(len(x) for x, _ in columns))
            points = [(_points(x), _points(y)) for x, y in columns] or self._trace(at, axis or 0)
            drawn = zip(names, points, self._series, strict=True)
            series = [figures.Series(name, x, y, one.fill, one.dots) for name, (x, y), one in drawn]
            figure = figures.curve(series, x_label=x_label, y_label=y_label, lines=lines, marked=marked)
            return json.dumps(figure, separators=(",", ":"))

        data = tuple(hash(one.tobytes()) for pair in columns for one in pair)
        return at.bench.remember((id(self), held, data, names, lines, x_label, y_label), draw)

    def _trace(self, at: Position, axis: int) -> list[tuple[Points, Points]]:
        settings = at.bench.along(at.setting, axis)

        def trace() -> list[tuple[Points, Points]]:
            scopes = (at.bench.at(setting).scope for setting in settings)
            rows = [
                [(_finite(s.x.number(scope)), _finite(s.y.number(scope))) for s in self._series] for scope in scopes
            ]
            return [(tuple(x for x, _ in line), tuple(y for _, y in line)) for line in zip(*rows, strict=True)]

        return at.bench.remember((id(self), settings[0]), trace)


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
    return tuple(map(_finite, values.tolist()))


def _finite(value: float) -> float | None:
    """An undefined point is a gap in the line."""
    return float(f"{value:.10g}") if abs(value) < MAX_SIZE else None


def _text(text: Text | None, scope: Scope, default: str = "") -> str:
    return escape(text.plain(scope), quote=False) if text else default


def _words(source: str) -> str:
    """A label made from a formula: `m.recall` reads "Recall"."""
    name = source.rpartition(".")[2] if source.replace(".", "").isidentifier() else source
    return escape(name[:1].upper() + name[1:].replace("_", " "), quote=False)
