from typing import Any

from labs.blocks.base import Block
from labs.format.schema import Text
from labs.formulas.scope import Scope


class Prose(Block):
    """The Markdown between two blocks, cut at each heading of the outline."""

    kind = "prose"

    heading: Text | None
    body: Text

    def public(self, scope: Scope) -> dict[str, Any]:
        return {"heading": self.heading.html(scope) if self.heading else "", "body": self.body.html(scope)}
