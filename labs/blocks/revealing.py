"""What `simulate` and `sealed` share: controls that change nothing until they are run, and views of the run."""

from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Self

from pydantic import model_validator

from labs.blocks.base import Question, Response, Run, Status
from labs.blocks.controlled import Controlled
from labs.formulas.scope import Scope


class Revealing(Controlled):
    revealed: ClassVar[str]
    """The name by which its formulas read what a run brings."""
    default_title: ClassVar[str]

    @model_validator(mode="after")
    def _earns_nothing(self) -> Self:
        if self.points:
            raise ValueError(f"A {self.kind} block earns no `points`. Ask a question about its result.")
        if self.revealed in self.controls:
            raise ValueError(f"`{self.revealed}` has a meaning in this block, so a control needs another name.")
        return self

    def own_names(self) -> set[str]:
        return {*super().own_names(), self.revealed}

    def public(self, scope: Scope) -> dict[str, Any]:
        public = Question.public(self, scope)
        return {**public, "title": public["title"] or self.default_title, "controls": self.public_controls(scope)}

    def output(self, run: Run, scope: Scope) -> dict[str, Any]:
        """The views of a run."""
        raise NotImplementedError

    def counted_answer(self, draft: Any, runs: Sequence[Run]) -> Any:
        return runs[-1].value if runs else None

    def status(self, draft: Any, runs: Sequence[Run]) -> Status:
        return Status("good", "Finished") if runs else Status("plain" if draft is None else "now", "No result yet")

    def response(self, runs: Sequence[Run], scope: Scope) -> Response:
        return Response("plain", self.describe(runs[-1].value, scope) if self.controls else "")

    def describe(self, value: Any, scope: Scope) -> str:
        return super().describe(value, scope) or "Ran it"

    def following(self, names: Collection[str]) -> set[str]:
        """These names, and each in `let` that reads one of them, directly or not."""
        found = set(names)
        for name, formula in self.let.items():
            found |= {name} if formula.names & found else set()
        return found
