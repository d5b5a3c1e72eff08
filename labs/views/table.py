from html import escape
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from labs.bench import Position
from labs.format.schema import Formula, Text
from labs.format.text import cells
from labs.formulas import values
from labs.formulas.scope import Scope
from labs.frames import Frame
from labs.problems import Problem
from labs.views.base import Formatted, View, by_row, html_of, rows_html

MAX_COLUMNS = 30


class Table(View):
    """Columns of equal length. The first one names the rows."""

    kind = "table"
    shorthand = "of"

    title: Text | None = None
    of: Formula | None = None
    columns: Annotated[dict[Text, Formatted], Field(max_length=MAX_COLUMNS)] = {}
    highlight: Formula | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.of) == bool(self.columns):
            raise ValueError("A table has `columns`, or else `of`, which shows all the columns of a table.")
        return self

    def frame(self, at: Position) -> Frame:
        headings, columns = self._content(at.scope)
        self.charge(at.scope, sum(map(len, columns)))
        if len(lengths := sorted({len(column) for column in columns})) > 1:
            raise Problem(self.line, f"The table's columns differ in length: {lengths[0]} and {lengths[-1]} rows.")
        [picked] = by_row(self.line, lengths[0], self.highlight.read(at.scope, _picked) if self.highlight else [False])
        attributes = self.cell_attributes(at, lengths[0]) or [[""] * lengths[0]] * (len(columns) - 1)
        rest = [
            [f"<td{a}>{cell}</td>" for a, cell in zip(*pair, strict=True)]
            for pair in zip(attributes, columns[1:], strict=True)
        ]
        opening = ['<tr aria-current="true">' if is_picked else "<tr>" for is_picked in picked]
        first = [f'<th scope="row">{cell}</th>' for cell in columns[0]]
        return {
            "title": html_of(self.title, at.scope),
            "head": "".join(f'<th scope="col">{heading}</th>' for heading in headings),
            "body": "".join("".join(row) + "</tr>" for row in zip(opening, first, *rest, strict=True)),
            "style": "",
        }

    def cell_attributes(self, at: Position, rows: int) -> list[list[str]]:
        """For each column after the first, HTML attributes for each cell."""
        return []

    def _content(self, scope: Scope) -> tuple[list[str], list[list[str]]]:
        if self.of:
            return self.of.read(scope, _whole_table)
        columns = [rows_html(column.value, scope, column.format) for column in self.columns.values()]
        return [heading.html(scope) for heading in self.columns], columns


def _whole_table(table: values.Value) -> tuple[list[str], list[list[str]]]:
    if not isinstance(table, values.Table) or not 0 < len(table.shown) <= MAX_COLUMNS:
        raise ValueError(f"Expected a table with from 1 to {MAX_COLUMNS} columns that students may see.")
    columns = [list(map(escape, cells(column, "", trim=True))) for column in table.shown.values()]
    return list(map(escape, table.shown)), columns


def _picked(value: values.Value) -> list[bool]:
    return np.atleast_1d(values.condition(value)).tolist()
