from analytics.figures import amounts
from labs.bench import Position
from labs.format.schema import Format, Formula, Shown, Text, ToneFormula
from labs.frames import Frame
from labs.views.base import by_row, numbers_of, rows_html, shown_numbers, tones_of
from labs.views.chart import Chart, NamedLines, chart_text, finite, lines_of, pair_of

MAX_BARS = 30


class Bars(Chart):
    """One upright bar for each row."""

    kind = "bars"

    names: Shown
    values: Formula
    format: Format = ""
    tone: ToneFormula | None = None
    y_label: Text | None = None
    foot: Formula | None = None
    top: Formula | None = None
    lines: NamedLines = {}

    def frame(self, at: Position) -> Frame:
        scope = at.scope
        values = numbers_of(self.values, scope, MAX_BARS)
        names, tones = by_row(self.line, len(values), rows_html(self.names, scope), tones_of(self.tone, scope))
        labels, lines = shown_numbers(values, self.format), lines_of(self.lines, scope)
        low, high = (pair_of((end, end), scope)[0] if end else None for end in (self.foot, self.top))
        drawing = amounts.bars(
            names,
            list(map(finite, values)),
            labels=labels,
            tones=tones,
            lines=lines,
            low=low,
            high=high,
            is_share=self.format.endswith("%"),
        )
        if self.y_label:
            drawing.layout.setdefault("yaxis", {})["title"] = {"text": chart_text(self.y_label, scope)}
        marks = [*lines, *([("The axis starts at", low)] if low else [])]
        rows = [*zip(names, labels, strict=True), *((name, *shown_numbers([y], self.format)) for name, y in marks)]
        return self.chart(scope, drawing, ["Bar", chart_text(self.y_label, scope, "Value")], rows)
