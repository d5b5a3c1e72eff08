"""Plotly figures in the house style. Colours are CSS variables, which the page resolves for light or dark.

Text is passed on as given, so callers escape it: Plotly reads a little HTML.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import plotly.graph_objects as go

SERIES_COLOURS = ("var(--chart-2)", "var(--chart-3)", "var(--chart-4)", "var(--chart-muted)")
SERIES_DASHES = ("solid", "dash", "dot", "dashdot")
FILL = "rgba(136,140,147,0.16)"
# The page moves whatever bears this name. See charts.js.
MARK = "mark"
AXIS = {"fixedrange": True, "zeroline": False, "gridcolor": "var(--chart-grid)", "linecolor": "var(--edge)"}


@dataclass(frozen=True)
class Series:
    name: str
    x: tuple[float | None, ...]
    y: tuple[float | None, ...]
    fill: bool = False
    dots: bool = False


def curve(
    series: Sequence[Series], *, x_label: str, y_label: str, lines: Sequence[tuple[str, float]], marked: bool
) -> dict[str, Any]:
    """Lines with horizontal reference lines and, where `marked`, a marker for the page to move."""
    xs = [x for one in series for x in one.x if x is not None]
    ys = [y for one in series for y in one.y if y is not None] + [y for _, y in lines]
    drawn = json.loads(_styled(tuple(one.fill for one in series), len(lines), marked))
    layout = drawn["layout"]
    layout["meta"] = {"x": x_label, "y": y_label}
    layout["xaxis"]["title"]["text"] = x_label
    # Fixed ranges keep the axes still while the marker moves.
    layout["xaxis"]["range"], layout["yaxis"]["range"] = _span(xs, margin=0), _span(ys, margin=0.06)
    for trace, one in zip(drawn["data"], series, strict=False):
        trace.update(name=one.name, x=one.x, y=one.y)
        if one.dots:
            trace.update(mode="lines+markers", marker={"size": 7})
    for index, (name, y) in enumerate(lines):
        layout["shapes"][index].update(y0=y, y1=y)
        layout["annotations"][index].update(y=y, text=name)
    return drawn


@cache
def _styled(fills: tuple[bool, ...], lines: int, marked: bool) -> str:
    """A figure with no data, as JSON. plotly.py is too slow to check one for each position of a slider."""
    figure = go.Figure(
        data=[_line(index, fill) for index, fill in enumerate(fills)],
        layout={
            "template": {},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "font": {"family": "var(--sans)", "size": 12, "color": "var(--ink-3)"},
            "hoverlabel": {"bgcolor": "var(--ink)", "bordercolor": "var(--ink)", "font": {"color": "var(--paper)"}},
            "dragmode": False,
            "showlegend": len(fills) > 1,
            "legend": {"orientation": "h", "y": -0.22, "itemclick": False, "itemdoubleclick": False},
            "margin": {"l": 44, "r": 12, "t": 28, "b": 42},
            "xaxis": {
                **AXIS,
                "showgrid": False,
                "showline": True,
                "ticks": "outside",
                "tickcolor": "var(--edge)",
                "title": {"font": {"size": 12}, "standoff": 6},
            },
            "yaxis": {**AXIS, "showline": False, "nticks": 6, "ticklabelstandoff": 6, "automargin": True},
            "shapes": [_reference_line() for _ in range(lines)],
            "annotations": [_reference_label() for _ in range(lines)],
        },
    )
    if marked:
        _add_marker(figure, with_rule=len(fills) == 1)
    return json.dumps(figure.to_plotly_json())


def _span(values: list[float], margin: float) -> list[float]:
    low, high = min(values, default=0.0), max(values, default=1.0)
    pad = (high - low) * margin if high > low else 0.5
    return [low - pad, high + pad]


def _line(index: int, fill: bool) -> go.Scatter:
    return go.Scatter(
        mode="lines",
        cliponaxis=False,
        line={"color": SERIES_COLOURS[index], "dash": SERIES_DASHES[index], "width": 2},
        marker={"size": 4},
        fill="tozeroy" if fill else None,
        fillcolor=FILL,
        hovertemplate="%{x:,.4~g}: %{y:,.4~f}<extra></extra>",
    )


def _reference_line() -> dict[str, Any]:
    style = {"color": "var(--ink-2)", "width": 1, "dash": "dash"}
    return {"type": "line", "layer": "below", "xref": "paper", "x0": 0, "x1": 1, "line": style}


def _reference_label() -> dict[str, Any]:
    place = {"xref": "paper", "x": 1, "xanchor": "right", "yanchor": "bottom"}
    return {**place, "showarrow": False, "font": {"color": "var(--ink-2)"}}


def _add_marker(figure: go.Figure, *, with_rule: bool) -> None:
    ring = {"size": 12, "color": "var(--surface)", "line": {"color": "var(--chart-1)", "width": 4}}
    figure.add_scatter(meta=MARK, mode="markers", marker=ring, cliponaxis=False, hoverinfo="skip", showlegend=False)
    if with_rule:
        style = {"color": "var(--chart-1)", "width": 1}
        figure.add_shape(name=MARK, type="line", layer="between", yref="paper", y0=0, y1=1, line=style)
    font = {"color": "var(--accent)", "weight": 600}
    figure.add_annotation(name=MARK, yref="paper", y=1, yanchor="bottom", showarrow=False, font=font)
