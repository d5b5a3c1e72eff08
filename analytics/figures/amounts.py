"""Bars: one for each name, or one for each bin of a histogram."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from textwrap import wrap

import plotly.graph_objects as go

from analytics.figures import style
from analytics.figures.style import SOLID_COLOURS, Drawing, Lines

# So that series differ in more than colour.
HATCHES = ("", "/", ".", "x")


def bars(
    names: Sequence[str],
    values: Sequence[float | None],
    *,
    labels: Sequence[str],
    tones: Sequence[str],
    lines: Lines,
    low: float | None,
    high: float | None,
    is_share: bool,
) -> Drawing:
    """Upright bars with their values written on. The axis runs from `low` to `high`, or else takes in 0."""
    reach = [0.0, *filter(None, values), *(y for _, y in lines)]
    foot, head = style.span(reach, 0.14)
    extent = [low if low is not None else foot if min(reach) < 0 else 0, head if high is None else high]
    data = {
        "x": list(range(len(names))),
        # An undefined value has no bar, and its label says so.
        "y": [value or 0 for value in values],
        "text": labels,
        "marker": {"color": [style.TONE_COLOURS[tone] for tone in tones]},
    }
    ticks = ["<br>".join(wrap(name, max(40 // len(names), 8), break_long_words=False)) for name in names]
    layout = {"xaxis": {"tickvals": data["x"], "ticktext": ticks}, "yaxis": {"range": extent}}
    return Drawing(_bars(is_share), [data], {**layout, **style.level_lines(lines)})


def ranked(rows: Sequence[tuple[str, float, str, bool]], most: float) -> Drawing:
    """Bars that lie flat, for long names. Each row is a name, a value, its label and whether to pick it out."""
    places, is_any_picked = list(range(len(rows))), any(row[3] for row in rows)
    colours = ["var(--chart-muted)" if is_any_picked and not row[3] else "var(--chart-1)" for row in rows]
    data = {"y": places, "x": [row[1] for row in rows], "text": [row[2] for row in rows], "marker": {"color": colours}}
    names = ["<br>".join(wrap(row[0], 26, max_lines=2, placeholder="…", break_long_words=False)) for row in rows]
    # The labels need room past the longest bar.
    layout = {"xaxis": {"range": [0, 1.6 * (most or 1)]}, "yaxis": {"tickvals": places, "ticktext": names}}
    return Drawing(_ranked(), [data], layout)


def histogram(counts: dict[str, list[float]], edges: Sequence[float], *, x_label: str, lines: Lines) -> Drawing:
    middles = [(left + right) / 2 for left, right in pairwise(edges)]
    layout = {"xaxis": {"range": [edges[0], edges[-1]]}, **style.upright_lines(lines)}
    return Drawing(_histogram(tuple(counts), x_label), [{"x": middles, "y": y} for y in counts.values()], layout)


@lru_cache
def _bars(is_share: bool) -> str:
    font = {"color": "var(--ink)", "size": 13}
    trace = go.Bar(textposition="outside", textfont=font, cliponaxis=False, constraintext="none", hoverinfo="skip")
    yaxis = {"zeroline": True, "zerolinecolor": "var(--edge)", "tickformat": "~%" if is_share else ""}
    xaxis = {"ticks": "", "showline": False, "automargin": True, "tickangle": 0, "tickfont": {"color": "var(--ink-2)"}}
    return style.as_json(style.styled([trace], bargap=0.45, xaxis=xaxis, yaxis=yaxis, margin={"b": 28}))


@lru_cache
def _ranked() -> str:
    font = {"color": "var(--ink)", "size": 13}
    trace = go.Bar(
        orientation="h", textposition="outside", textfont=font, cliponaxis=False, constraintext="none", hoverinfo="skip"
    )
    yaxis = {"autorange": "reversed", "showgrid": False, "showline": True, "tickfont": {"color": "var(--ink-2)"}}
    return style.as_json(
        style.styled([trace], bargap=0.4, xaxis={"visible": False}, yaxis=yaxis, margin={"t": 8, "b": 8})
    )


@lru_cache
def _histogram(names: tuple[str, ...], x_label: str) -> str:
    traces = (
        go.Bar(name=name, marker={"color": colour, "pattern": _hatch(hatch)}, hovertemplate="%{y:,.4~g}<extra></extra>")
        for name, colour, hatch in zip(names, SOLID_COLOURS, HATCHES, strict=False)
    )
    return style.as_json(style.styled(traces, bargap=0.08, showlegend=len(names) > 1, xaxis_title_text=x_label))


def _hatch(shape: str) -> dict[str, object]:
    return {"shape": shape, "fillmode": "overlay", "fgcolor": "var(--surface)", "size": 6}
