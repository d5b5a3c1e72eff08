from html import escape
from typing import Annotated

import numpy as np
from pydantic import Field

from analytics.metrics import Undefined
from labs.bench import Position
from labs.format.schema import Text
from labs.format.text import cells
from labs.formulas.compiler import Formula
from labs.formulas.scope import Scope
from labs.formulas.values import Value
from labs.frames import Frame
from labs.problems import Problem
from labs.views.base import Formatted, View, html_of


class Column(Formatted):
    def html(self, scope: Scope) -> list[str]:
        if isinstance(self.value, Formula):
            return self.value.read(scope, self._cells)
        return self.value.html_by_row(scope)

    def _cells(self, value: Value) -> list[str]:
        rows = value.tolist() if isinstance(value, np.ndarray) else [value]
        return [
            escape(text)
            + (f' <small class="reason">{escape(row.reason)}</small>' if isinstance(row, Undefined) else "")
            for row, text in zip(rows, cells(value, self.format, trim=False), strict=True)
        ]


class Table(View):
    """Columns of equal length. The first one names the rows."""

    kind = "table"

    title: Text | None = None
    columns: Annotated[dict[Text, Column], Field(min_length=1, max_length=30)]

    def frame(self, at: Position) -> Frame:
        columns = [column.html(at.scope) for column in self.columns.values()]
        self.charge(at.scope, sum(map(len, columns)))
        if len(lengths := sorted({len(column) for column in columns})) > 1:
            raise Problem(self.line, f"The table's columns differ in length: {lengths[0]} and {lengths[-1]} rows.")
        rows = (
            f'<tr><th scope="row">{first}</th>' + "".join(f"<td>{cell}</td>" for cell in rest) + "</tr>"
            for first, *rest in zip(*columns, strict=True)
        )
        return {
            "title": html_of(self.title, at.scope),
            "headings": [heading.html(at.scope) for heading in self.columns],
            "body": "".join(rows),
        }
