from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from labs.blocks.base import Facts, Result, Run, Sample, Status, latest, was_right
from labs.blocks.choice import Choice
from labs.format.nodes import List, Map
from labs.format.schema import OptionId, Schema, Text
from labs.formulas.scope import Scope
from labs.formulas.values import column_of
from labs.problems import Problem, unknown

ROW = "row"


class Row(Schema):
    shorthand = "label"

    label: Text
    key: OptionId | None = None
    say: Text | None = None


class Grid(Choice):
    """A `choice` with `rows`: the same options for each. Points are shared equally among the rows."""

    template = "grid"

    rows: Annotated[dict[OptionId, Row], Field(min_length=2, max_length=20)]

    @field_validator("rows", mode="before")
    @classmethod
    def _named_by_their_words(cls, node: Any) -> Any:
        if not isinstance(node, List) or not all(isinstance(row, str) for row in node):
            return node
        if len(set(node)) < len(node):
            raise ValueError("`rows` names a row twice.")
        return Map({row: row for row in node})

    @model_validator(mode="after")
    def _key_fits(self) -> Self:
        if self.several or any(option.say for option in self.options.values()):
            raise ValueError("With `rows` there is no `several`, and a `say` belongs to a row, not to an option.")
        keyed = [row for row in self.rows.values() if row.key]
        if (self.key and not self.key.formula) or len(keyed) != (0 if self.key else len(self.rows)):
            raise ValueError("Give each row a `key` of its own, or give the block a key with a `formula`.")
        for row in keyed:
            if row.key not in self.options:
                raise Problem(row.line, unknown("option", str(row.key), self.options))
        return self

    @property
    def inputs_possible(self) -> float:
        return len(self.options) ** len(self.rows)

    def own_names(self) -> set[str]:
        return {ROW}

    def own_options(self) -> dict[str, list[str]]:
        return {ROW: list(self.rows)}

    def public(self, scope: Scope) -> dict[str, Any]:
        rows = [{"id": id, "label": row.label.html(scope)} for id, row in self.rows.items()]
        return {**super().public(scope), "rows": rows}

    def clean(self, value: Any) -> Any:
        if not isinstance(value, dict) or value.keys() - self.rows.keys():
            raise self.refuse(f"The answer to `{self.id}` must be an object with options for: {', '.join(self.rows)}.")
        return {id: Choice.clean(self, value[id]) for id in self.rows if id in value}

    def evaluate(self, value: Any, scope: Scope) -> Run:
        if len(value) < len(self.rows):
            return self.run(value, "unreadable", "Pick an option in every row.")
        if self.points:
            return super().evaluate(value, scope)
        wrong = [self.rows[id] for id, key in self._key(scope).items() if value[id] != key]
        if not wrong:
            return self.run(value, "right", f"<b>All right.</b> {self.explain.html(scope) if self.explain else ''}")
        again = "".join(f"<li>{_reply(row, row.label.html(scope), scope)}</li>" for row in wrong)
        lead = f"<b>{len(self.rows) - len(wrong)} of {len(self.rows)} right.</b> Look again at:"
        return self.run(value, "wrong", f'{lead} <ul class="bullets">{again}</ul>')

    def samples(self, scope: Scope) -> list[Sample]:
        key = self._key(scope)
        missed = {id: next(option for option in self.options if option != key[id]) for id in key}
        results: tuple[Result, Result] = ("recorded", "recorded") if self.points else ("right", "wrong")
        return [*map(Sample, (key, missed), results), Sample({}, "unreadable")]

    def facts(self, runs: Sequence[Run], scope: Callable[[], Scope]) -> Facts:
        facts: Facts = {"answer": lambda: column_of([latest(runs).value[id] for id in self.rows])}
        return facts if self.points else {**facts, "right": lambda: was_right(runs)}

    def earns(self, draft: Any, runs: Sequence[Run], scope: Scope) -> Fraction:
        answer = self.counted_answer(draft, runs) or {}
        return Fraction(sum(answer.get(id) == key for id, key in self._key(scope).items()), len(self.rows))

    def is_answered(self, draft: Any, runs: Sequence[Run]) -> bool:
        return len(self.counted_answer(draft, runs) or {}) == len(self.rows) or (bool(runs) and not self.points)

    def status(self, draft: Any, runs: Sequence[Run]) -> Status:
        if draft and not self.is_answered(draft, runs):
            return Status("now", f"{len(draft)} of {len(self.rows)} rows")
        return super().status(draft, runs)

    def describe(self, value: Any, scope: Scope) -> str:
        answered = ((row, value[id]) for id, row in self.rows.items() if id in value)
        return "; ".join(f"{row.label.html(scope)}: {self.labels(option, scope)}" for row, option in answered)

    def solution(self, scope: Scope) -> str:
        keys = self._key(scope).items()
        lines = [_reply(self.rows[id], f"<b>{self.describe({id: key}, scope)}</b>", scope) for id, key in keys]
        return "<br>".join([*lines, self.explain.html(scope) if self.explain else ""])

    @property
    def _is_keyed(self) -> bool:
        return True

    def _key(self, scope: Scope) -> dict[str, str]:
        return {id: row.key or Choice._key(self, scope.extend({ROW: id}, {})) for id, row in self.rows.items()}


def _reply(row: Row, lead: str, scope: Scope) -> str:
    return f"{lead}. {row.say.html(scope)}" if row.say else lead
