from collections.abc import Iterator
from typing import Any, Self

from pydantic import model_validator

from labs.blocks.base import Block, holds_yet
from labs.format.schema import Formula, Text, names_in
from labs.formulas.scope import Scope
from labs.formulas.values import Record, field_of
from labs.problems import Problem


class Gate(Block):
    """Keeps all that follows on the server until the named blocks have a run and the condition holds."""

    kind = "gate"
    waits = False

    when: Formula | None = None
    say: Text | None = None

    @model_validator(mode="after")
    def _has_a_key(self) -> Self:
        if not self.needs and not self.when:
            raise ValueError("A gate has `needs`, `when` or both.")
        if self.let:
            raise ValueError("A gate has no `let`. Write the condition out in `when`.")
        return self

    def is_open(self, scope: Scope) -> bool:
        committed = all(field_of(scope.names[id], "done") for id in self.needs)
        return committed and (not self.when or holds_yet(self.when, scope))

    def public(self, scope: Scope) -> dict[str, Any]:
        return {**super().public(scope), "needs": self.needs, "say": self.say.html(scope) if self.say else ""}

    def faults(self, scope: Scope) -> Iterator[Problem]:
        if not self.needs and not _blocks_among(names_in(self.when), scope):
            yield Problem(self.line, "This gate reads no block, so nothing that a student does can open it.")
        for name in _blocks_among(names_in([self.say, self.aside]), scope):
            yield Problem(self.line, f"A shut gate's words cannot read `{name}`, which may have no answer yet.")


def _blocks_among(names: set[str], scope: Scope) -> list[str]:
    return sorted(name for name in names if isinstance(scope.names[name], Record))
