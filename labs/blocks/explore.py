from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from math import prod
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from labs import frames
from labs.bench import CHECKED, Bench, Position, Setting
from labs.blocks.base import Facts, Response, Run, Sample, Status, latest, was_right
from labs.blocks.controlled import Controlled
from labs.blocks.verdicts import verdict_for
from labs.controls import Control
from labs.format.schema import Formula, Name, Schema, Text
from labs.formulas.scope import Scope
from labs.formulas.values import Record, Value, column_of
from labs.problems import Problem
from labs.views.base import html_of


class Goal(Schema):
    when: Formula
    say: Text


class Explore(Controlled):
    """Controls that move views and a verdict. Recording a position is a run, and may meet a goal."""

    kind = "explore"

    controls: Annotated[dict[Name, Control], Field(min_length=1, max_length=8)]
    readout: Text | None = None
    goal: Goal | None = None

    @model_validator(mode="after")
    def _points_need_a_goal(self) -> Self:
        if self.points and not self.goal:
            raise ValueError("An explore block with `points` needs a `goal`.")
        return self

    @property
    def inputs_possible(self) -> float:
        return prod(len(control.values) for control in self.controls.values())

    @property
    def is_checked(self) -> bool:
        return bool(self.goal) or self.required

    def option_facts(self) -> dict[str, list[str]]:
        return {f"{fact}.{name}": ids for fact in ("recorded", "tried") for name, ids in self.own_options().items()}

    def frame(self, at: Position) -> frames.Frame:
        return {**super().frame(at), "readout": html_of(self.readout, at.scope)}

    def frames_around(self, setting: Setting, scope: Scope) -> dict[str, Any]:
        bench = self.bench(scope)
        return frames.pack({near: self.frame(bench.at(near)) for near in bench.around(setting)})

    def public(self, scope: Scope) -> dict[str, Any]:
        public, goal = super().public(scope), self.goal.say.html(scope) if self.goal else ""
        controls = self.public_controls(scope)
        return {**public, "title": public["title"] or goal or controls[0]["label"], "controls": controls, "goal": goal}

    def evaluate(self, value: Any, scope: Scope) -> Run:
        at = self.bench(scope).at(self.setting_of(value))
        verdict = verdict_for(self.verdicts, at.scope)
        said = f" {verdict.say.html(at.scope)}" if verdict else ""
        if not self.goal:
            return self.run(value, "recorded", f"Recorded.{said}")
        if self.goal.when.holds(at.scope):
            return self.run(value, "right", f"Goal met.{said}")
        return self.run(value, "wrong", f"This does not meet the goal.{said}")

    def samples(self, scope: Scope) -> list[Sample]:
        bench = self.bench(scope)
        ends = [bench.start, (0,) * len(bench.sizes), tuple(size - 1 for size in bench.sizes)]
        values = map(bench.values, dict.fromkeys([*filter(None, [self._way_to_goal(bench)]), *ends]))
        return [Sample(value, self.evaluate(value, scope).result) for value in values]

    def inspect(self, at: Position) -> None:
        super().inspect(at)
        if self.goal:
            self.goal.when.holds(at.scope)

    def faults(self, scope: Scope) -> Iterator[Problem]:
        if faults := list(super().faults(scope)):
            yield from faults
            return
        bench = self.bench(scope)
        if self.goal and self.goal.when.holds(bench.at(bench.start).scope):
            yield Problem(self.goal.line, "The goal is already met at the start. Change `start`.")
        if self.goal and bench.size <= CHECKED and self._way_to_goal(bench) is None:
            yield Problem(self.goal.line, "No setting of the controls meets this goal.")

    def facts(self, runs: Sequence[Run], scope: Callable[[], Scope]) -> Facts:
        @cache
        def names_at(index: int) -> dict[str, Value]:
            return self.bench(scope()).at(self.setting_of(runs[index].value)).scope.names

        def last(name: str) -> Value:
            latest(runs)
            return names_at(len(runs) - 1)[name]

        def each(name: str) -> Value:
            latest(runs)
            return column_of([names_at(index)[name] for index in range(len(runs))])

        names = [*self.controls, *self.let]
        return {
            "recorded": lambda: Record({name: partial(last, name) for name in names}),
            "tried": lambda: Record({name: partial(each, name) for name in names}),
            **({"met": lambda: was_right(runs)} if self.goal else {}),
        }

    def counted_answer(self, draft: Any, runs: Sequence[Run]) -> Any:
        return super().counted_answer(runs[-1].value if runs else None, runs)

    def status(self, draft: Any, runs: Sequence[Run]) -> Status:
        if was_right(runs):
            return Status("good", "Goal met")
        if runs:
            return Status("now", "Goal not met yet") if self.goal else Status("good", "Recorded")
        if not draft:
            return Status("plain", "Not started")
        return Status("now", "No position recorded") if self.is_checked else Status("good", "Explored")

    def reported(self, draft: Any, runs: Sequence[Run]) -> tuple[Any, Status]:
        return self.counted_answer(draft, runs) or draft, self.status(draft, runs)

    def response(self, runs: Sequence[Run], scope: Scope) -> Response:
        recorded = f"<b>Recorded.</b> {self.describe(runs[-1].value, scope)}."
        if runs[-1].result == "right":
            return Response("good", f"{recorded} <b>Goal met.</b>")
        if was_right(runs):
            return Response("good", f"{recorded} This one misses the goal, but you met it earlier, and it stays met.")
        return (
            Response("warn", f"{recorded} It does not meet the goal yet.") if self.goal else Response("plain", recorded)
        )

    def _way_to_goal(self, bench: Bench) -> Setting | None:
        goal = self.goal
        return next((s for s in bench.to_check() if goal.when.holds(bench.at(s).scope)), None) if goal else None
