"""Arrows on a plane with equal scales, and contours beneath them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from analytics.figures import style

Point = tuple[float, float]
# Where a label goes, for an arrow that points right, up and right, up, and so on round.
BEYOND_THE_TIP = (
    *("middle right", "top right", "top center", "top left"),
    *("middle left", "bottom left", "bottom center", "bottom right"),
)


@dataclass(frozen=True)
class Surface:
    x: list[float]
    y: list[float]
    z: list[list[float | None]]
    """A row for each of `y`."""


def plane(
    names: Sequence[str], *, x_range: Point, y_range: Point, labels: tuple[str, str], surface: Surface | None
) -> str:
    """The figure that `arrow` moves, as JSON."""
    traces = [_arrow(name, index) for index, name in enumerate(names)] + ([_contours(surface)] if surface else [])
    axis = {"showgrid": not surface, "zeroline": True, "zerolinecolor": "var(--edge)", "constrain": "domain"}
    xaxis = {**axis, "range": x_range, "showline": False, "ticks": "", "title_text": labels[0]}
    yaxis = {**axis, "range": y_range, "scaleanchor": "x", "nticks": 0, "title": {"text": labels[1], "standoff": 4}}
    return style.as_json(style.styled(traces, xaxis=xaxis, yaxis=yaxis, margin={"t": 12, "b": 36}))


def arrow(start: Point, end: Point) -> dict[str, Any]:
    angle = math.atan2(end[1] - start[1], end[0] - start[0])
    return {
        "x": [start[0], end[0]],
        "y": [start[1], end[1]],
        "textposition": BEYOND_THE_TIP[round(angle / (math.pi / 4)) % 8],
        "marker": {"size": [5, 0 if start == end else 13]},
    }


def _arrow(name: str, index: int) -> go.Scatter:
    colour = style.SOLID_COLOURS[index]
    return go.Scatter(
        mode="lines+markers+text",
        text=["", name],
        textfont={"color": "var(--ink)", "size": 13, "weight": 600},
        line={"color": colour, "width": 2.5, "dash": style.DASHES[index]},
        marker={"symbol": ["circle", "arrow"], "angleref": "previous", "color": colour, "opacity": 1, "line_width": 0},
        cliponaxis=False,
        hoverinfo="skip",
    )


def _contours(surface: Surface) -> go.Contour:
    return go.Contour(
        x=surface.x,
        y=surface.y,
        z=surface.z,
        ncontours=10,
        contours={"coloring": "none", "showlabels": True, "labelfont": {"size": 10, "color": "var(--ink-3)"}},
        line={"color": "var(--chart-muted)", "width": 1},
        hoverinfo="skip",
    )
