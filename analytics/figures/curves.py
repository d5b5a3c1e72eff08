"""Lines and dots, with a marker that the page moves."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import plotly.graph_objects as go

from analytics.figures.style import DASHES, FILL, SERIES_COLOURS, Lines, as_json, level_lines, span, styled

# The page moves whatever bears this name. See charts.js.
MARK = "mark"
SYMBOLS = ("circle", "square", "diamond", "x")


@dataclass(frozen=True)
class Series:
    name: str
    x: tuple[float | None, ...]
    y: tuple[float | None, ...]
    fill: bool = False
    dots: bool = False


@dataclass(frozen=True)
class Axis:
    label: str
    range: tuple[float, float] | None = None
    is_log: bool = False
    is_share: bool = False
    is_titled: bool = True

    def place(self, value: float) -> float:
        """Plotly takes a logarithmic axis's range, and its labels' places, as exponents."""
        return math.log10(value) if self.is_log else value

    def layout(self, values: Sequence[float | None], margin: float) -> dict[str, Any]:
        shown = [self.place(v) for v in self.range or values if v is not None and (v > 0 or not self.is_log)]
        ticks = {"tickformat": "~%"} if self.is_share else {"tickformat": ",~r"} if self.is_log else {}
        decades = {"type": "log", "dtick": 1} if self.is_log else {}
        # Fixed ranges keep the axes still while the marker moves.
        return {"range": span(shown, min(margin, 0.02) if self.range else margin), **ticks, **decades}


def curve(series: Sequence[Series], *, x: Axis, y: Axis, lines: Lines, marked: bool) -> dict[str, Any]:
    """Lines with horizontal reference lines and, where `marked`, a marker for the page to move."""
    drawn = json.loads(_styled(tuple((one.fill, one.dots) for one in series), marked))
    layout, lines = drawn["layout"], [line for line in lines if line[1] > 0 or not y.is_log]
    layout["meta"] = {"x": x.label, "y": y.label}
    layout["xaxis"]["title"]["text"] = x.label
    layout["yaxis"]["title"]["text"] = y.label if y.is_titled else ""
    layout["xaxis"] |= x.layout([value for one in series for value in one.x], margin=0)
    layout["yaxis"] |= y.layout([value for one in series for value in one.y] + [at for _, at in lines], margin=0.06)
    for trace, one in zip(drawn["data"], series, strict=False):
        trace.update(name=one.name, x=one.x, y=one.y)
    levels = level_lines(lines)
    layout["shapes"] = [*levels["shapes"], *layout.get("shapes", [])]
    labels = [{**label, "y": y.place(label["y"])} for label in levels["annotations"]]
    layout["annotations"] = [*labels, *layout.get("annotations", [])]
    return drawn


@cache
def _styled(looks: tuple[tuple[bool, bool], ...], marked: bool) -> str:
    figure = styled((_line(index, *look) for index, look in enumerate(looks)), showlegend=len(looks) > 1)
    if marked:
        _add_marker(figure, with_rule=len(looks) == 1)
    return as_json(figure)


def _line(index: int, fill: bool, dots: bool) -> go.Scatter:
    return go.Scatter(
        mode="markers" if dots else "lines",
        cliponaxis=False,
        line={"color": SERIES_COLOURS[index], "dash": DASHES[index], "width": 2},
        marker={"size": 7 if dots else 6, "color": SERIES_COLOURS[index], "symbol": SYMBOLS[index]},
        fill="tozeroy" if fill else None,
        fillcolor=FILL,
        hovertemplate="%{x:,.4~g}: %{y:,.4~f}<extra></extra>",
    )


def _add_marker(figure: go.Figure, *, with_rule: bool) -> None:
    ring = {"size": 12, "color": "var(--surface)", "line": {"color": "var(--chart-1)", "width": 4}}
    figure.add_scatter(meta=MARK, mode="markers", marker=ring, cliponaxis=False, hoverinfo="skip", showlegend=False)
    if with_rule:
        style = {"color": "var(--chart-1)", "width": 1}
        figure.add_shape(name=MARK, type="line", layer="between", yref="paper", y0=0, y1=1, line=style)
    font = {"color": "var(--accent)", "weight": 600}
    figure.add_annotation(name=MARK, yref="paper", y=1, yanchor="bottom", showarrow=False, font=font)
