from html import escape
from typing import Annotated, Any

from pydantic import Field

from analytics.metrics import Undefined
from labs.bench import Position
from labs.format.schema import Text, ToneFormula
from labs.formulas.compiler import Formula
from labs.formulas.display import display
from labs.formulas.scope import Scope
from labs.frames import Frame
from labs.views.base import Formatted, View, html_of, tone_of


class Tile(Formatted):
    note: Text | None = None
    tone: ToneFormula | None = None
    lead: bool = False

    def frame(self, scope: Scope) -> dict[str, str]:
        note = html_of(self.note, scope)
        if isinstance(self.value, Formula):
            value, text = self.value.read(scope, lambda value: (value, display(value, self.format, trim=False)))
            shown, note = escape(text), escape(value.reason) if isinstance(value, Undefined) else note
        else:
            shown = self.value.html(scope)
        return {"value": shown, "note": note, "tone": tone_of(self.tone, scope), "lead": "lead" * self.lead}


class Tiles(View):
    """A row of named figures."""

    kind = "tiles"
    shorthand = "tiles"

    tiles: Annotated[dict[Text, Tile], Field(min_length=1, max_length=12)]

    @classmethod
    def is_bare(cls, node: Any) -> bool:
        return True

    def frame(self, at: Position) -> Frame:
        return [{"name": name.html(at.scope), **tile.frame(at.scope)} for name, tile in self.tiles.items()]
