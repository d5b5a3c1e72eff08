import math
import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from analytics.digests import digest_of
from labs import numbers
from labs.blocks.base import Question, Run, Sample, Status
from labs.blocks.number import MAX_LENGTH, SLACK
from labs.blocks.options import picked
from labs.format.attachments import Attachment, attach
from labs.format.nodes import Scalar
from labs.format.schema import Text
from labs.formulas.scope import Scope
from labs.notebooks import exports, states

NOTEBOOK = "notebook"
DECIMAL = re.compile(r"[+-]?(\d{1,30}\.?\d{0,30}|\.\d{1,30})(e[+-]?\d\d?)?", re.IGNORECASE)


def _export(name: Any) -> Attachment:
    if not isinstance(name, Scalar):
        raise ValueError("Expected the name of a zip file.")
    file = name.removeprefix("./")
    return attach(file, name.line, wanted="a notebook", most=exports.MAX_BYTES, make=exports.notebook_from)


def _host(name: Any) -> str:
    if not isinstance(name, str) or not re.fullmatch(exports.HOST, name):
        raise ValueError("A host is a name in small letters, such as `data.example.org`, with no https:// or path.")
    return str(name)


class Unrun(Question):
    """Its answer is saved and handed in, and never checked on the way."""

    @model_validator(mode="after")
    def _has_no_runs(self) -> Self:
        if self.tries or self.hints or self.needs or self.let:
            raise ValueError("This block has no `tries`, `hints`, `needs` or `let`.")
        return self

    @property
    def is_checked(self) -> bool:
        return False

    def evaluate(self, value: Any, scope: Scope) -> Run:
        return self.run(value, "unreadable", "A notebook’s answers are scored when you hand in.")

    def samples(self, scope: Scope) -> list[Sample]:
        return []

    def is_answered(self, draft: Any, runs: Sequence[Run]) -> bool:
        return any(states.leaves(draft))

    def earns(self, draft: Any, runs: Sequence[Run], scope: Scope) -> bool | None:
        return None if self.is_answered(draft, runs) else False

    def status(self, draft: Any, runs: Sequence[Run]) -> Status:
        return Status("good", "Answered") if self.is_answered(draft, runs) else Status("plain", "Not answered")

    def describe(self, value: Any, scope: Scope) -> str:
        return states.as_html(value)


class Notebook(Unrun):
    """An uploaded notebook. Its answer is its whole state."""

    kind = NOTEBOOK

    id: Literal["notebook"] = "notebook"
    file: Annotated[Attachment, PlainValidator(_export)]
    prefix: Annotated[str, Field(max_length=100)] = "radiant-lab-"
    hosts: Annotated[list[Annotated[str, PlainValidator(_host)]], Field(max_length=exports.MAX_HOSTS)] = []

    @property
    def stamp(self) -> str:
        """Changes with what the frame loads, and not with a key or a prompt."""
        return digest_of(repr([self.file.digest, self.prefix, self.hosts]).encode())[:16]

    @property
    def is_marked_by_staff(self) -> bool:
        return True

    @property
    def has_secret_key(self) -> bool:
        return False

    def public(self, scope: Scope) -> dict[str, Any]:
        view = super().public(scope)
        return {**view, "title": view["title"] or "The notebook", "prefix": self.prefix, "stamp": self.stamp}

    def clean(self, value: Any) -> Any:
        if fault := states.fault_in(value):
            raise self.refuse(fault)
        return value

    def describe(self, value: Any, scope: Scope) -> str:
        note = "As the notebook sent it. A score that it reports does not count."
        return f'<span class="note">{note}</span>\n{states.as_html(value)}'


class Answer(Unrun):
    """One value in the notebook's state. With a key the server scores it, and without one staff do."""

    kind = "answer"

    prompt: Text
    path: Annotated[str, Field(min_length=1, max_length=200)]
    key: Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(picked), Field(max_length=50)] = []
    tolerance: Annotated[float, Field(ge=0)] = 0
    explain: Text | None = None

    @property
    def held_by(self) -> str:
        return NOTEBOOK

    @property
    def is_marked_by_staff(self) -> bool:
        return not self.key

    @property
    def has_secret_key(self) -> bool:
        return bool(self.points and self.key)

    def draft_in(self, answers: Mapping[str, Any]) -> Any:
        return states.value_at(answers.get(NOTEBOOK), self.path)

    def clean(self, value: Any) -> Any:
        raise self.refuse(f"`{self.id}` is answered in the notebook.")

    def earns(self, draft: Any, runs: Sequence[Run], scope: Scope) -> bool | None:
        if not self.key:
            return super().earns(draft, runs, scope)
        given = draft if isinstance(draft, list) else [draft]
        return len(given) == len(self.key) and all(any(self._is(key, one) for one in given) for key in self.key)

    def solution(self, scope: Scope) -> str:
        explain = self.explain.html(scope) if self.explain else ""
        return f"<b>{escape(', '.join(self.key))}</b><br>{explain}" if self.key else explain

    def _is(self, key: str, given: Any) -> bool:
        words = states.in_words(given)
        if not DECIMAL.fullmatch(key):
            return words.casefold().split() == key.casefold().split()
        readings = [given] if type(given) in (int, float) else numbers.readings(words[:MAX_LENGTH])
        return any(math.isclose(x, float(key), rel_tol=SLACK, abs_tol=self.tolerance + SLACK) for x in readings)
