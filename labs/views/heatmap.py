import math

from labs.bench import Position
from labs.format.schema import Formula
from labs.formulas.compiler import Formula as Compiled
from labs.frames import Frame
from labs.views.base import numbers_of
from labs.views.table import Table


class Heatmap(Table):
    """A table whose numbers are shaded by size. One row and one column can be picked out."""

    kind = "heatmap"
    template = "table"

    wide: bool = False
    column: Formula | None = None

    def frame(self, at: Position) -> Frame:
        return {**super().frame(at), "style": "heatmap"}

    def cell_attributes(self, at: Position, rows: int) -> list[list[str]]:
        formulas = [column.value for column in self.columns.values()][1:]
        numbers = [numbers_of(one, at.scope) if isinstance(one, Compiled) else [math.nan] * rows for one in formulas]
        largest = max((abs(x) for column in numbers for x in column if not math.isnan(x)), default=0) or 1
        picked = self.column.number(at.scope) if self.column else None
        return [
            [_shade(x / largest) + (' class="picked"' if place == picked else "") for x in column]
            for place, column in enumerate(numbers, 1)
        ]


def _shade(share: float) -> str:
    return "" if math.isnan(share) else f' style="--heat:{abs(share):.2f}"' + " data-negative" * (share < 0)
