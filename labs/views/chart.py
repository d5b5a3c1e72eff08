"""What the Plotly views share."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Annotated

import numpy as np
from pydantic import Field

from analytics.figures.style import Drawing, Lines
from labs.format.schema import Formula, Text
from labs.formulas.scope import Scope
from labs.formulas.values import Value, column, numeric
from labs.frames import Frame
from labs.views.base import View, html_of, row_html

# Beyond this, the span of an axis could overflow.
MAX_SIZE = 1e300
NamedLines = Annotated[dict[Text, Formula], Field(max_length=10)]
Pair = tuple[Formula, Formula]


class Chart(View):
    template = "chart"

    wide: bool = False
    title: Text | None = None

    def chart(
        self, scope: Scope, drawing: Drawing, headings: Sequence[str], rows: Iterable[Sequence[str]], *, tall: int = 0
    ) -> Frame:
        self.charge(scope, len(rows := list(rows)) * len(headings))
        return {"title": html_of(self.title, scope), **chart_frame(drawing, headings, rows, tall)}


def chart_frame(drawing: Drawing, headings: Sequence[str], rows: Iterable[Sequence[str]], tall: int) -> dict[str, str]:
    """For templates/labs/views/chart.html. The rows say in words all that the chart shows."""
    head, body = "".join(f'<th scope="col">{heading}</th>' for heading in headings), "".join(map(row_html, rows))
    return {
        "figure": drawing.figure,
        "marks": json.dumps({"data": drawing.data, "layout": drawing.layout}, separators=(",", ":")),
        "table": f'<table class="data numbers"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>',
        "height": f"{tall}px" if tall else "",
    }


def chart_text(text: Text | None, scope: Scope, default: str = "") -> str:
    """Plotly reads a little HTML, so words are escaped for it too."""
    return escape(text.plain(scope), quote=False) if text else default


def lines_of(lines: Mapping[Text, Formula], scope: Scope) -> Lines:
    """An undefined line is left out."""
    found = ((chart_text(name, scope), finite(place.number(scope))) for name, place in lines.items())
    return tuple((name, place) for name, place in found if place is not None)


def pair_of(pair: Pair, scope: Scope) -> tuple[float, float]:
    first, second = (formula.read(scope, _defined) for formula in pair)
    return first, second


def range_of(pair: Pair, scope: Scope) -> tuple[float, float]:
    low, high = pair_of(pair, scope)
    if low >= high:
        raise pair[1].problem("A range must end above its start.")
    return low, high


def finite(value: float) -> float | None:
    return float(f"{value:.10g}") if abs(value) < MAX_SIZE else None


def defined_numbers(value: Value) -> np.ndarray:
    """A chart of a whole column must not quietly leave rows out."""
    values = numeric(column(value))
    if not len(values) or not (np.abs(values) < MAX_SIZE).all():
        raise ValueError("Expected a column with at least one row, and none undefined.")
    return values


def _defined(value: Value) -> float:
    if isinstance(value, np.ndarray) or (number := finite(numeric(value))) is None:
        raise ValueError("Expected one number that is defined.")
    return number
