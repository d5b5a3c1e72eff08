from collections.abc import Sequence
from functools import partial
from html import escape
from typing import ClassVar, Self

import numpy as np
from pydantic import model_validator

from analytics.metrics import Undefined
from labs.bench import Position
from labs.format.schema import TONES, Format, Schema, Shown
from labs.format.text import MAX_ROWS, Text, cells
from labs.formulas.compiler import Formula
from labs.formulas.display import display
from labs.formulas.scope import Scope
from labs.formulas.values import Value, numeric
from labs.frames import Frame
from labs.problems import Problem

# Writing out one figure takes about as long as a formula takes to read this many cells.
FIGURE_COST = 500


class View(Schema):
    kind: ClassVar[str]
    template: ClassVar[str] = ""
    """Its template's name, where that is not its kind."""

    wide: bool = True
    """Narrow views stand side by side, in pairs."""

    def frame(self, at: Position) -> Frame:
        """What to display at one setting. Strings are HTML, unless the template says otherwise."""
        raise NotImplementedError

    def charge(self, scope: Scope, figures: int) -> None:
        """Count writing out this many figures against the block's work."""
        try:
            scope.budget.spend(FIGURE_COST * figures)
        except ValueError as error:
            raise Problem(self.line, str(error)) from None


class Formatted(Schema):
    """What a tile or a table's column shows."""

    shorthand = "value"

    value: Shown
    format: Format = ""

    @model_validator(mode="after")
    def _format_applies(self) -> Self:
        if self.format and isinstance(self.value, Text):
            raise ValueError("`format` is for a formula. In text, write it inside the braces: {cost:.2f}.")
        return self


def html_of(text: Text | None, scope: Scope, default: str = "") -> str:
    return text.html(scope) if text else default


def tone_of(tone: Formula | None, scope: Scope) -> str:
    return tone.read(scope, _tone) if tone else "plain"


def tones_of(tone: Formula | None, scope: Scope) -> list[str]:
    """One tone, or one for each row."""
    return tone.read(scope, lambda value: list(map(_tone, np.atleast_1d(value).tolist()))) if tone else ["plain"]


def rows_html(shown: Formula | Text, scope: Scope, spec: str = "") -> list[str]:
    if isinstance(shown, Formula):
        return shown.read(scope, partial(_cells_html, spec=spec))
    return shown.html_by_row(scope)


def numbers_of(formula: Formula, scope: Scope, most: int = MAX_ROWS) -> list[float]:
    def read(value: Value) -> list[float]:
        if not 0 < len(numbers := np.atleast_1d(numeric(value))) <= most:
            raise ValueError(f"From 1 to {most} rows can be shown, not {len(numbers):,}.")
        return numbers.tolist()

    return formula.read(scope, read)


def shown_numbers(numbers: Sequence[float], spec: str) -> list[str]:
    return [display(number, spec) for number in numbers]


def by_row(line: int, rows: int, *columns: list) -> list[list]:
    """Columns of this many rows, with a single value repeated for each."""
    if odd := [len(column) for column in columns if len(column) not in (1, rows)]:
        raise Problem(line, f"This view's columns differ in length: {rows} and {odd[0]} rows.")
    return [column if len(column) == rows else column * rows for column in columns]


def row_html(row: Sequence[str]) -> str:
    return f'<tr><th scope="row">{row[0]}</th>' + "".join(f"<td>{cell}</td>" for cell in row[1:]) + "</tr>"


def _cells_html(value: Value, spec: str) -> list[str]:
    rows = value.tolist() if isinstance(value, np.ndarray) else [value]
    reasons = (f' <small class="reason">{escape(r.reason)}</small>' if isinstance(r, Undefined) else "" for r in rows)
    return [escape(text) + reason for text, reason in zip(cells(value, spec, trim=False), reasons, strict=True)]


def _tone(value: Value) -> str:
    if not isinstance(value, str) or value not in TONES:
        raise ValueError(f"A tone is one of {', '.join(TONES)}.")
    return value
