from analytics.figures import spreads
from labs.bench import Position
from labs.format.schema import Format, Formula, Shown, Text, ToneFormula
from labs.frames import Frame
from labs.views.base import by_row, numbers_of, rows_html, shown_numbers, tones_of
from labs.views.chart import Chart, NamedLines, chart_text, finite, lines_of

MAX_ROWS = 60


class Intervals(Chart):
    """An estimate for each row, with a line from its low end to its high end."""

    kind = "intervals"

    wide: bool = True
    names: Shown
    estimate: Formula
    low: Formula
    high: Formula
    format: Format = ""
    tone: ToneFormula | None = None
    x_label: Text | None = None
    lines: NamedLines = {}

    def frame(self, at: Position) -> Frame:
        scope = at.scope
        given = [numbers_of(formula, scope, MAX_ROWS) for formula in (self.estimate, self.low, self.high)]
        words = rows_html(self.names, scope), tones_of(self.tone, scope)
        names, tones, estimate, low, high = by_row(self.line, len(given[0]), *words, *given)
        drawing = spreads.intervals(
            names,
            [(finite(a), finite(b), finite(c)) for a, b, c in zip(low, estimate, high, strict=True)],
            tones=tones,
            lines=lines_of(self.lines, scope),
            x_label=(x_label := chart_text(self.x_label, scope)),
            is_share=self.format.endswith("%"),
        )
        rows = zip(names, *(shown_numbers(ends, self.format) for ends in (estimate, low, high)), strict=True)
        headings = ["Name", x_label or "Estimate", "From", "To"]
        return self.chart(scope, drawing, headings, rows, tall=80 + 26 * max(len(names), 3))
