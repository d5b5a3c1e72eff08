"""What `predict` and `choice` share: options that an answer names by id."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from pydantic import Field

from labs.blocks.base import Facts, Question, Run, latest
from labs.format.schema import OptionId, Schema, Text
from labs.format.text import plain
from labs.formulas.scope import Scope


class Option(Schema):
    shorthand = "label"

    label: Text
    say: Text | None = None


class OptionsQuestion(Question):
    prompt: Text
    options: Annotated[dict[OptionId, Option], Field(min_length=2, max_length=26)]

    def option_facts(self) -> dict[str, list[str]]:
        return {"answer": list(self.options)}

    def public(self, scope: Scope) -> dict[str, Any]:
        options = [{"id": id, "label": option.label.html(scope)} for id, option in self.options.items()]
        return {**super().public(scope), "options": options}

    def clean(self, value: Any) -> Any:
        if not isinstance(value, str) or value not in self.options:
            raise self.refuse(f"The answer to `{self.id}` must be one of: {', '.join(self.options)}.")
        return value

    def facts(self, runs: Sequence[Run], scope: Callable[[], Scope]) -> Facts:
        return {**super().facts(runs, scope), "label": lambda: plain(self.labels(latest(runs).value, scope()))}

    def describe(self, value: Any, scope: Scope) -> str:
        return self.labels(value, scope)

    def labels(self, value: str | list[str], scope: Scope) -> str:
        return "; ".join(self.options[id].label.html(scope) for id in picked(value))

    def replies(self, value: Any, scope: Scope) -> str:
        """What the author says to those who pick these options."""
        return " ".join(say.html(scope) for id in picked(value) if (say := self.options[id].say))


def picked(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
