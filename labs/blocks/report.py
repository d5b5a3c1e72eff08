from typing import Any

from labs.blocks.base import Block
from labs.format.schema import Name, Text
from labs.formulas.scope import Scope
from labs.views.base import html_of


class Report(Block):
    """The student's own settings, answers and words. `labs.public` adds them, since they include the draft."""

    kind = "report"
    is_personal = True

    title: Text | None = None
    of: list[Name] = []

    @property
    def listed(self) -> list[str]:
        return self.of

    def public(self, scope: Scope) -> dict[str, Any]:
        return {**super().public(scope), "title": html_of(self.title, scope, "Your work so far")}
