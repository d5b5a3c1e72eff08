"""One row for each name, with how far its values spread: box plots and intervals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import plotly.graph_objects as go

from analytics.figures import style
from analytics.figures.style import Drawing, Lines

SYMBOLS = {"plain": "circle-open", "good": "circle", "warn": "diamond", "bad": "square"}


@dataclass(frozen=True)
class Box:
    name: str
    quartiles: tuple[float, float, float]
    whiskers: tuple[float, float]
    dots: Sequence[float]


def boxes(rows: Sequence[Box], *, x_label: str, x_range: Sequence[float] | None) -> Drawing:
    places = list(range(len(rows)))
    figures = zip(*((*row.quartiles, *row.whiskers) for row in rows), strict=True)
    summary = dict(zip(("q1", "median", "q3", "lowerfence", "upperfence"), figures, strict=True))
    x, y = [], []
    for place, row in enumerate(rows):
        # Equal values are stacked, so that each can be counted.
        for value, times in Counter(row.dots).items():
            x += [value] * times
            y += [place + (n - (times - 1) / 2) * min(0.1, 0.5 / times) for n in range(times)]
    extent = style.span(x_range or [*x, *summary["lowerfence"], *summary["upperfence"]], 0.04)
    layout = _rows([row.name for row in rows], extent)
    return Drawing(_boxes(x_label), [{**summary, "y": places}, {"x": x, "y": y}], layout)


def intervals(
    names: Sequence[str],
    rows: Sequence[tuple[float | None, float | None, float | None]],
    *,
    tones: Sequence[str],
    lines: Lines,
    x_label: str,
    is_share: bool,
) -> Drawing:
    """Each row is a low end, an estimate and a high end."""
    spans = {
        "x": [end for low, _, high in rows for end in (low, high, None)],
        "y": [place for place in range(len(rows)) for _ in range(3)],
    }
    marker = {"color": [style.TONE_COLOURS[tone] for tone in tones], "symbol": [SYMBOLS[tone] for tone in tones]}
    estimates = {"x": [estimate for _, estimate, _ in rows], "y": list(range(len(rows))), "marker": marker}
    reach = [x for row in rows for x in row if x is not None] + [x for _, x in lines]
    layout = {**_rows(names, style.span(reach, 0.06)), **style.upright_lines(lines)}
    return Drawing(_intervals(x_label, is_share), [spans, estimates], layout)


def _rows(names: Sequence[str], extent: list[float]) -> dict[str, Any]:
    yaxis = {"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.5, -0.5]}
    return {"xaxis": {"range": extent}, "yaxis": yaxis}


@lru_cache
def _boxes(x_label: str) -> str:
    box = go.Box(orientation="h", line={"color": "var(--chart-1)"}, fillcolor="var(--accent-wash)", hoverinfo="skip")
    dots = go.Scatter(mode="markers", marker={"color": "var(--ink-2)", "size": 5}, hovertemplate="%{x}<extra></extra>")
    return style.as_json(style.styled([box, dots], xaxis_title_text=x_label, yaxis_showgrid=False))


@lru_cache
def _intervals(x_label: str, is_share: bool) -> str:
    spans = go.Scatter(mode="lines", line={"color": "var(--chart-muted)", "width": 2}, hoverinfo="skip")
    marker = {"size": 9, "line": {"width": 2, "color": "var(--surface)"}}
    estimates = go.Scatter(mode="markers", marker=marker, hovertemplate="%{x:,.4~f}<extra></extra>")
    xaxis = {"title_text": x_label, "tickformat": "~%" if is_share else ""}
    return style.as_json(style.styled([spans, estimates], xaxis=xaxis, yaxis_tickfont_color="var(--ink-2)"))
