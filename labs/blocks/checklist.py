from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from labs.blocks.base import Block, holds_yet
from labs.format.schema import Formula, Schema, Text
from labs.formulas.scope import Scope
from labs.formulas.values import NotYet


class Item(Schema):
    say: Text
    when: Formula
    note: Text | None = None


class Checklist(Block):
    """Which conditions are met so far."""

    kind = "checklist"
    waits = False

    items: Annotated[list[Item], Field(min_length=1, max_length=30)]
    done: Text | None = None

    @model_validator(mode="after")
    def _never_waits(self) -> Self:
        if self.let or self.needs:
            raise ValueError("A checklist has no `let` or `needs`, since it shows before its blocks are answered.")
        return self

    def public(self, scope: Scope) -> dict[str, Any]:
        items = [
            {
                "say": _so_far(item.say, scope, "…"),
                "met": holds_yet(item.when, scope),
                "note": _so_far(item.note, scope),
            }
            for item in self.items
        ]
        done = _so_far(self.done, scope) if all(item["met"] for item in items) else ""
        return {"aside": _so_far(self.aside, scope), "items": items, "done": done}


def _so_far(text: Text | None, scope: Scope, meanwhile: str = "") -> str:
    try:
        return text.html(scope) if text else ""
    except NotYet:
        return meanwhile
