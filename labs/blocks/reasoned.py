from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from typing import Any, Self

from pydantic import model_validator

from labs.blocks import written
from labs.blocks.base import Facts, Run, Sample, Status, latest
from labs.blocks.choice import Choice
from labs.format.schema import Text
from labs.formulas.scope import Scope


class Reasoned(Choice):
    """A `choice` with `reasoning`: an option counts only with the student's reasons beside it."""

    template = "reasoned"

    reasoning: Text

    @model_validator(mode="after")
    def _one_option(self) -> Self:
        if self.several:
            raise ValueError("A choice with `reasoning` takes one option, so it has no `several`.")
        return self

    @property
    def inputs_possible(self) -> float:
        return written.MAX_COMMITS

    @property
    def is_marked_by_staff(self) -> bool:
        return not self.key

    def has_try_left(self, runs: Sequence[Run]) -> bool:
        return len(runs) < self.most_runs

    def public(self, scope: Scope) -> dict[str, Any]:
        return {**super().public(scope), "reasoning": self.reasoning.html(scope), "max_length": written.MAX_LENGTH}

    def clean(self, value: Any) -> Any:
        if not isinstance(value, dict) or value.keys() != {"option", "why"}:
            raise self.refuse(f"The answer to `{self.id}` must be an object with `option` and `why`.")
        option = None if value["option"] is None else super().clean(value["option"])
        return {"option": option, "why": self.clean_text(value["why"], written.MAX_LENGTH)}

    def evaluate(self, value: Any, scope: Scope) -> Run:
        if not _is_whole(value):
            return self.run(value, "unreadable", "Give your reasons too." if value["option"] else "Pick an option.")
        run = super().evaluate(value["option"], scope)
        others = "" if self.key or self.points else self._other_replies(value["option"], scope)
        return self.run(value, run.result, run.feedback + others, meaning=[value["option"], *value["why"].split()])

    def samples(self, scope: Scope) -> list[Sample]:
        reasoned = [Sample({"option": id, "why": "A sample reason."}, result) for id, result in super().samples(scope)]
        return [*reasoned, Sample({**reasoned[0].value, "why": " "}, "unreadable")]

    def facts(self, runs: Sequence[Run], scope: Callable[[], Scope]) -> Facts:
        options = [replace(run, value=run.value["option"]) for run in runs]
        return {**super().facts(options, scope), "why": lambda: latest(runs).value["why"]}

    def earns(self, draft: Any, runs: Sequence[Run], scope: Scope) -> bool | None:
        if not _is_whole(answer := self.counted_answer(draft, runs)):
            return False
        return answer["option"] == self._key(scope) if self.key else None

    def is_answered(self, draft: Any, runs: Sequence[Run]) -> bool:
        return _is_whole(self.counted_answer(draft, runs)) or (bool(runs) and not self.points)

    def status(self, draft: Any, runs: Sequence[Run]) -> Status:
        if draft and not self.is_answered(draft, runs):
            return Status("now", "No reasons yet" if draft["option"] else "No option yet")
        return super().status(draft, runs)

    def describe(self, value: Any, scope: Scope) -> str:
        option = f"<b>{self.labels(value['option'], scope)}</b>\n" if value["option"] else ""
        return option + escape(value["why"])

    def _other_replies(self, chosen: str, scope: Scope) -> str:
        others = [id for id, option in self.options.items() if id != chosen and option.say]
        replies = "".join(f"<p><b>{self.labels(id, scope)}.</b> {self.replies(id, scope)}</p>" for id in others)
        return replies and f' <details class="disclose"><summary>And the other options?</summary> {replies}</details>'


def _is_whole(value: Any) -> bool:
    return bool(value and value["option"] and value["why"].strip())
