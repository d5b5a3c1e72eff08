from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, model_validator

from labs.blocks.base import Facts, Result, Run, Sample, Status, latest, was_right
from labs.blocks.options import OptionsQuestion, picked
from labs.format.schema import Formula, OptionId, Schema, Text
from labs.formulas.scope import Scope
from labs.formulas.values import Value, is_text
from labs.problems import Problem, unknown


class Key(Schema):
    shorthand = "options"

    options: Annotated[list[OptionId], BeforeValidator(picked)] = []
    formula: Formula | None = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if self.options and self.formula:
            raise ValueError("A key is options or a `formula`, not both.")
        return self


class Choice(OptionsQuestion):
    """With points, a quiz question that is scored on handing in. Without, a quick check that is explained at once."""

    kind = "choice"

    several: bool = False
    key: Key | None = None
    explain: Text | None = None

    @model_validator(mode="after")
    def _key_fits(self) -> Self:
        if self.points and not self.key and not self.is_marked_by_staff:
            raise ValueError("A choice with `points` needs a `key`.")
        if self.key and not self.key.formula:
            try:
                self._as_answer(self.key.options)
            except ValueError as error:
                raise Problem(self.key.line, str(error)) from None
        return self

    @property
    def inputs_possible(self) -> float:
        return 2 ** len(self.options) - 1 if self.several else len(self.options)

    @property
    def is_checked(self) -> bool:
        return not self.points

    def public(self, scope: Scope) -> dict[str, Any]:
        return {**super().public(scope), "several": self.several, "quick": self._is_quick}

    def clean(self, value: Any) -> Any:
        if not self.several:
            return super().clean(value)
        if not isinstance(value, list):
            raise self.refuse(f"The answer to `{self.id}` must be a list of: {', '.join(self.options)}.")
        chosen = set(map(super().clean, value))
        return [id for id in self.options if id in chosen]

    def evaluate(self, value: Any, scope: Scope) -> Run:
        if not value:
            return self.run(value, "unreadable", "Pick at least one option.")
        if self.points:
            return self.run(
                value, "recorded", f"Recorded. It is {'scored when' if self._is_keyed else 'marked after'} you hand in."
            )
        result, reply = self._result(value, scope), self.replies(value, scope)
        # A reply to a wrong option leaves room to try again, which the full explanation would not.
        explain = self.explain.html(scope) if self.explain and not (reply and result == "wrong") else ""
        lead = {"right": "<b>Right.</b>", "wrong": "<b>Not right.</b>"}.get(result, "<b>Recorded.</b>")
        return self.run(value, result, " ".join(filter(None, [lead, reply, explain])))

    def samples(self, scope: Scope) -> list[Sample]:
        singles: list[Any] = [[id] if self.several else id for id in self.options]
        if not self.key:
            return [Sample(value, "recorded") for value in singles]
        key = self._key(scope)
        others = [Sample(value, "recorded" if self.points else "wrong") for value in singles if value != key]
        empty = [Sample([], "unreadable")] if self.several else []
        return [Sample(key, "recorded" if self.points else "right"), *others, *empty]

    def facts(self, runs: Sequence[Run], scope: Callable[[], Scope]) -> Facts:
        facts = super().facts(runs, scope)
        if self.several:
            facts["answer"] = lambda: np.array(latest(runs).value, dtype=object)
        # A quiz question has no `right`, or a later block could give its key away.
        return {**facts, "right": lambda: was_right(runs)} if self._is_quick else facts

    def earns(self, draft: Any, runs: Sequence[Run], scope: Scope) -> bool | Fraction | None:
        return self.counted_answer(draft, runs) == self._key(scope)

    def is_answered(self, draft: Any, runs: Sequence[Run]) -> bool:
        # A quiz question is scored on its draft, so a run that was then cleared answers nothing.
        return bool(self.counted_answer(draft, runs)) if self.points else super().is_answered(draft, runs)

    def is_final(self, runs: Sequence[Run]) -> bool:
        return bool(self.points) and not self.has_try_left(runs)

    def status(self, draft: Any, runs: Sequence[Run]) -> Status:
        if self._is_quick:
            return super().status(draft, runs)
        return Status("good", "Answered") if draft else Status("plain", "Not answered")

    def reported(self, draft: Any, runs: Sequence[Run]) -> tuple[Any, Status]:
        if not (self._is_quick and runs):
            return super().reported(draft, runs)
        first = runs[0]
        if first.result == "right":
            return first.value, Status("good", "Right first time")
        return first.value, Status("warn", "First answer, put right later" if was_right(runs) else "Not right")

    def solution(self, scope: Scope) -> str:
        if not self.key:
            return ""
        key = self._key(scope)
        explain = self.explain.html(scope) if self.explain else self.replies(key, scope)
        return f"<b>{self.labels(key, scope)}</b><br>{explain}"

    @property
    def _is_quick(self) -> bool:
        return self._is_keyed and not self.points

    @property
    def _is_keyed(self) -> bool:
        return bool(self.key)

    def _result(self, value: Any, scope: Scope) -> Result:
        return "recorded" if not self.key else "right" if value == self._key(scope) else "wrong"

    def _key(self, scope: Scope) -> Any:
        if self.key and self.key.formula:
            return self.key.formula.read(scope, lambda value: self._as_answer(_option_ids(value)))
        return self._as_answer(self.key.options if self.key else [])

    def _as_answer(self, ids: list[str]) -> Any:
        if stranger := next((id for id in ids if id not in self.options), None):
            raise ValueError(unknown("option", stranger, self.options))
        if not ids or (len(ids) > 1 and not self.several):
            raise ValueError("The key names one option, or one or more with `several: true`.")
        return [id for id in self.options if id in ids] if self.several else ids[0]


def _option_ids(value: Value) -> list[str]:
    if not is_text(value):
        raise ValueError('A computed key gives an option\'s id in quotes, as in `"up" if x > 0 else "down"`.')
    return [value] if isinstance(value, str) else value.tolist()
