from typing import Annotated

import numpy as np
from pydantic import Field

from analytics.figures import spreads
from labs.bench import Position
from labs.format.schema import Formula, Text
from labs.formulas.display import display
from labs.frames import Frame
from labs.views.chart import Chart, Pair, chart_text, defined_numbers, range_of

# Up to this many values, each is drawn. Beyond it, only the furthest outliers are.
MAX_DOTS = 60
HEADINGS = ("Group", "Least", "Lower quartile", "Median", "Upper quartile", "Greatest")


class Box(Chart):
    """Quartiles as numpy gives them, and whiskers to the last value within 1.5 times the box's length."""

    kind = "box"

    series: Annotated[dict[Text, Formula], Field(min_length=1, max_length=12)]
    x_label: Text | None = None
    x_range: Pair | None = None

    def frame(self, at: Position) -> Frame:
        scope = at.scope
        columns = {chart_text(name, scope): of.read(scope, defined_numbers) for name, of in self.series.items()}
        boxes = [_box(name, values) for name, values in columns.items()]
        x_range = self.x_range and range_of(self.x_range, scope)
        drawing = spreads.boxes(boxes, x_label=chart_text(self.x_label, scope), x_range=x_range)
        rows = [
            [box.name, *map(display, (float(values.min()), *box.quartiles, float(values.max())))]
            for box, values in zip(boxes, columns.values(), strict=True)
        ]
        return self.chart(scope, drawing, HEADINGS, rows)


def _box(name: str, values: np.ndarray) -> spreads.Box:
    lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
    is_near = np.abs(values - (lower + upper) / 2) <= 2 * (upper - lower)
    near = np.append(values[is_near], [lower, upper])
    dots = values if len(values) <= MAX_DOTS else values[~is_near]
    furthest = dots[np.argsort(np.abs(dots - median))[-MAX_DOTS:]]
    return spreads.Box(name, (lower, median, upper), (float(near.min()), float(near.max())), furthest.tolist())
