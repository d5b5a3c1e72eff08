from typing import ClassVar

from labs.bench import Position
from labs.format.schema import TONES, Schema
from labs.format.text import Text
from labs.formulas.compiler import Formula
from labs.formulas.scope import Scope
from labs.formulas.values import Value
from labs.frames import Frame


class View(Schema):
    kind: ClassVar[str]
    wide: ClassVar[bool] = True
    """Narrow views stand side by side, in pairs."""

    def frame(self, at: Position) -> Frame:
        """What to display at one setting. Strings are HTML, unless the template says otherwise."""
        raise NotImplementedError


def html_of(text: Text | None, scope: Scope, default: str = "") -> str:
    return text.html(scope) if text else default


def tone_of(tone: Formula | None, scope: Scope) -> str:
    return tone.read(scope, _tone) if tone else "plain"


def _tone(value: Value) -> str:
    if not isinstance(value, str) or value not in TONES:
        raise ValueError(f"A tone is one of {', '.join(TONES)}.")
    return value
