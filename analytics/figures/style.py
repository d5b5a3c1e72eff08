"""What all figures share."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import plotly.graph_objects as go

SERIES_COLOURS = ("var(--chart-2)", "var(--chart-3)", "var(--chart-4)", "var(--chart-muted)")
SOLID_COLOURS = ("var(--chart-1)", *SERIES_COLOURS[:3])
TONE_COLOURS = {"plain": "var(--chart-1)", "good": "var(--chart-3)", "warn": "var(--chart-2)", "bad": "var(--bad)"}
DASHES = ("solid", "dash", "dot", "dashdot")
FILL = "rgba(136,140,147,0.16)"
AXIS = {"fixedrange": True, "zeroline": False, "gridcolor": "var(--chart-grid)", "linecolor": "var(--edge)"}
LAYOUT: dict[str, Any] = {
    "template": {},
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
    "font": {"family": "var(--sans)", "size": 12, "color": "var(--ink-3)"},
    "hoverlabel": {"bgcolor": "var(--ink)", "bordercolor": "var(--ink)", "font": {"color": "var(--paper)"}},
    "dragmode": False,
    "showlegend": False,
    "legend": {"orientation": "h", "y": -0.22, "itemclick": False, "itemdoubleclick": False},
    "margin": {"l": 44, "r": 20, "t": 28, "b": 42},
    "xaxis": {
        **AXIS,
        "showgrid": False,
        "showline": True,
        "ticks": "outside",
        "tickcolor": "var(--edge)",
        "title": {"font": {"size": 12}, "standoff": 6},
    },
    "yaxis": {
        **AXIS,
        "showline": False,
        "nticks": 6,
        "ticklabelstandoff": 6,
        "automargin": True,
        "title": {"font": {"size": 12}, "standoff": 8},
    },
}
Lines = Sequence[tuple[str, float]]


@dataclass(frozen=True)
class Drawing:
    """A figure in two parts, since plotly.py is too slow to check one for each position of a slider."""

    figure: str
    """As JSON, all that stays still."""
    data: list[dict[str, Any]]
    """For each trace, what the page merges into it."""
    layout: dict[str, Any] = field(default_factory=dict)


def styled(traces: Iterable[Any], **layout: Any) -> go.Figure:
    return go.Figure(data=list(traces), layout=LAYOUT).update_layout(layout)


def as_json(figure: go.Figure) -> str:
    return json.dumps(figure.to_plotly_json(), separators=(",", ":"))


def span(values: Sequence[float], margin: float) -> list[float]:
    low, high = min(values, default=0.0), max(values, default=1.0)
    pad = (high - low) * margin if high > low else 0.5
    return [low - pad, high + pad]


def level_lines(lines: Lines) -> dict[str, list[dict[str, Any]]]:
    """Named horizontal lines, as parts of a layout."""
    place = {"xref": "paper", "x": 1, "xanchor": "right", "yanchor": "bottom", "bgcolor": "var(--surface)"}
    return {
        "shapes": [_rule(xref="paper", x0=0, x1=1, y0=y, y1=y) for _, y in lines],
        "annotations": [_label(name, y=y, **place) for name, y in lines],
    }


def upright_lines(lines: Lines) -> dict[str, list[dict[str, Any]]]:
    return {
        "shapes": [_rule(yref="paper", y0=0, y1=1, x0=x, x1=x, layer="above") for _, x in lines],
        "annotations": [_label(name, x=x, yref="paper", y=1, yanchor="bottom") for name, x in lines],
    }


def _rule(**place: Any) -> dict[str, Any]:
    return {"type": "line", "layer": "between", "line": {"color": "var(--ink-2)", "width": 1, "dash": "dash"}, **place}


def _label(text: str, **place: Any) -> dict[str, Any]:
    return {"text": text, "showarrow": False, "font": {"color": "var(--ink-2)"}, **place}
