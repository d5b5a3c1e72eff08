from typing import ClassVar, Self

from pydantic import model_validator

from labs.bench import Position
from labs.format.schema import TONES, Format, Schema, Shown
from labs.format.text import Text
from labs.formulas.compiler import Formula
from labs.formulas.scope import Scope
from labs.formulas.values import Value
from labs.frames import Frame
from labs.problems import Problem

# Writing out one figure takes about as long as a formula takes to read this many cells.
FIGURE_COST = 500


class View(Schema):
    kind: ClassVar[str]
    wide: ClassVar[bool] = True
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


def _tone(value: Value) -> str:
    if not isinstance(value, str) or value not in TONES:
        raise ValueError(f"A tone is one of {', '.join(TONES)}.")
    return value
