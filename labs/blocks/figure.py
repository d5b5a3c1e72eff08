from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from labs import frames
from labs.bench import Bench, Position
from labs.blocks.base import Block
from labs.blocks.verdicts import Verdicts, verdict_for
from labs.formulas.scope import Scope
from labs.problems import Problem
from labs.views import AnyView


class Figure(Block):
    """Views and a verdict, with nothing to move. `explore` adds the controls."""

    kind = "figure"

    show: Annotated[list[AnyView], Field(max_length=12)] = []
    verdicts: Verdicts = []

    @model_validator(mode="after")
    def _shows_something(self) -> Self:
        if not self.show and not self.verdicts:
            raise ValueError("This block shows nothing. Give it `show` or `verdicts`.")
        return self

    def bench(self, scope: Scope) -> Bench:
        return Bench(scope, {}, {})

    def frame(self, at: Position) -> frames.Frame:
        verdict = verdict_for(self.verdicts, at.scope)
        return {
            "views": [view.frame(at) for view in self.show],
            "verdict": {"tone": verdict.tone, "say": verdict.say.html(at.scope)}
            if verdict
            else {"tone": "plain", "say": ""},
        }

    def public(self, scope: Scope) -> dict[str, Any]:
        bench = self.bench(scope)
        return {**super().public(scope), **self.display(bench.at(bench.start))}

    def display(self, at: Position) -> dict[str, Any]:
        views = [{"kind": view.kind, "template": view.template or view.kind, "wide": view.wide} for view in self.show]
        return {"views": views, "has_verdict": bool(self.verdicts), "frame": self.frame(at)}

    def faults(self, scope: Scope) -> Iterator[Problem]:
        return self.faults_across(self.bench(scope))

    def faults_across(self, bench: Bench) -> Iterator[Problem]:
        for setting in bench.to_check():
            where = f" where {bench.describe(setting)}" if setting else ""
            try:
                self.inspect(at := bench.at(setting))
            except Problem as problem:
                yield Problem(problem.line, f"{problem} This happens{where}." if where else str(problem))
                return
            if self.verdicts and not verdict_for(self.verdicts, at.scope):
                yield Problem(self.verdicts[-1].line, f"No verdict applies{where}. End with one that has no `when`.")
                return

    def inspect(self, at: Position) -> None:
        """Evaluate all that a student would meet at one setting."""
        self.frame(at)
