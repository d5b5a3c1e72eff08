"""What every block type provides."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from html import escape
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import Field

from courseware.refusals import Invalid
from labs.blocks.ladder import Ladder
from labs.format.schema import Formula, Name, Points, Schema, Text, Tone
from labs.formulas.scope import Scope
from labs.formulas.values import NotYet, Value
from labs.problems import Problem

Result = Literal["right", "wrong", "unreadable", "recorded"]
Facts = dict[str, Callable[[], Value]]
# A bound on what one student can store, far above what anyone needs.
MAX_RUNS = 1_500


@dataclass(frozen=True)
class Run:
    """One evaluated try. An unreadable one is answered but never kept."""

    block: str
    value: Any
    identity: str
    """The same for any two ways of writing one input."""
    result: Result
    feedback: str
    outcome: Any = field(default=None, compare=False)
    """What a look showed, or which named mistake an answer was."""
    output: Callable[[], dict[str, Any]] = field(default=dict, compare=False, repr=False)
    """For the run of a job, reads what it computed."""

    @property
    def key(self) -> tuple[str, str]:
        """Equal for a repeat. The result is part of it, because a key that reads an earlier block can change."""
        return self.identity, self.result


class Sample(NamedTuple):
    value: Any
    result: Result


class Status(NamedTuple):
    """A line in the outline and the hand-in list. `good` means done, and `now` means started."""

    tone: Tone | Literal["now"]
    note: str


class Response(NamedTuple):
    tone: Tone
    html: str


class Block(Schema):
    kind: ClassVar[str]
    template: ClassVar[str] = ""
    """Its template's name, where that is not its kind."""
    is_personal: ClassVar[bool] = False
    """Whether it shows a student's draft, so that no two students can share a copy."""
    waits: ClassVar[bool] = True
    """Whether the block stays hidden until each block that it reads has a run."""
    looks_ahead: ClassVar[tuple[str, ...]] = ()
    """The keys whose formulas may read later blocks."""

    id: Name = ""
    needs: list[Name] = []
    let: dict[Name, Formula] = {}
    aside: Text | None = None

    @property
    def fixed_let(self) -> Mapping[str, Formula]:
        """The names in `let` that no control moves."""
        return self.let

    @property
    def listed(self) -> list[str]:
        """Earlier questions that it names without waiting for them."""
        return []

    def own_names(self) -> set[str]:
        return set()

    def own_options(self) -> dict[str, list[str]]:
        """For each of its own names that holds an option's id, the ids."""
        return {}

    def option_facts(self) -> dict[str, list[str]]:
        """The same for what later formulas can read of it."""
        return {}

    def public(self, scope: Scope) -> dict[str, Any]:
        """All that a student may see before answering. Pages and the API get nothing else of a block."""
        return {"aside": self.aside.html(scope) if self.aside else ""}

    def faults(self, scope: Scope) -> Iterator[Problem]:
        """What evaluates without error and would still fail a student."""
        return iter(())


class Question(Block):
    """A block that takes an answer."""

    id: Name
    title: Text | None = None
    prompt: Text | None = None
    points: Points = Points(0)
    required: bool = False
    tries: Annotated[int, Field(ge=1, le=MAX_RUNS)] | None = None
    hints: Ladder | None = None

    @property
    def counted(self) -> list[str]:
        """The blocks whose runs open this one's hints."""
        return (self.hints.counts or [self.id]) if self.hints else []

    @property
    def form(self) -> str:
        """Answers carry over between versions only where this is the same. It is stored, so it must not change."""
        return self.template or self.kind

    @property
    def inputs_possible(self) -> float:
        return math.inf

    @property
    def limit(self) -> int | None:
        """The most runs that the author allows."""
        return self.tries

    @property
    def most_runs(self) -> float:
        return min(self.limit or MAX_RUNS, self.inputs_possible)

    @property
    def is_checked(self) -> bool:
        """Whether running it is part of the task, whatever the rest of the lab needs."""
        return True

    @property
    def is_marked_by_staff(self) -> bool:
        return False

    @property
    def has_secret_key(self) -> bool:
        """Whether seeing its solution would let a student gain points."""
        return bool(self.points)

    @property
    def held_by(self) -> str:
        """The block whose saved answer holds this one's."""
        return self.id

    def draft_in(self, answers: Mapping[str, Any]) -> Any:
        return answers.get(self.id)

    def has_try_left(self, runs: Sequence[Run]) -> bool:
        return len(runs) < (self.limit or MAX_RUNS)

    def tries_left(self, runs: Sequence[Run]) -> int | None:
        """A later version may allow fewer than were made."""
        return self.limit and max(self.limit - len(runs), 0)

    def is_final(self, runs: Sequence[Run]) -> bool:
        """Whether even the draft can no longer change."""
        return False

    def public(self, scope: Scope) -> dict[str, Any]:
        prompt = self.prompt.html(scope) if self.prompt else ""
        return {
            **super().public(scope),
            "title": self.title.html(scope) if self.title else prompt,
            "prompt": prompt,
            "points": float(self.points),
            "required": self.required,
            "tries": self.limit,
            "marked_by_staff": bool(self.points) and self.is_marked_by_staff,
        }

    def clean(self, value: Any) -> Any:
        """The value as it is stored. Raises `Invalid` where it has the wrong shape."""
        raise NotImplementedError

    def evaluate(self, value: Any, scope: Scope) -> Run:
        """Judge a cleaned value."""
        raise NotImplementedError

    def samples(self, scope: Scope) -> list[Sample]:
        """Answers with their known results, the best first."""
        raise NotImplementedError

    def facts(self, runs: Sequence[Run], scope: Callable[[], Scope]) -> Facts:
        """What later formulas can read of this block, beside `done` and `runs`."""
        return {"answer": lambda: latest(runs).value}

    def earns(self, draft: Any, runs: Sequence[Run], scope: Scope) -> bool | Fraction | None:
        """Whether the points are earned, or what share of them. None leaves it to a person."""
        return was_right(runs)

    def counted_answer(self, draft: Any, runs: Sequence[Run]) -> Any:
        """The answer that a score rests on: a right run, else the draft while a try remains, else the last run."""
        right = [run.value for run in runs if run.result == "right"]
        return right[0] if right else draft if self.has_try_left(runs) else runs[-1].value

    def is_answered(self, draft: Any, runs: Sequence[Run]) -> bool:
        return bool(runs) or bool(draft.strip() if isinstance(draft, str) else draft)

    def status(self, draft: Any, runs: Sequence[Run]) -> Status:
        if was_right(runs):
            return Status("good", "Right")
        if runs:
            return Status("bad", "Not right yet" if self.has_try_left(runs) else "Not right, no tries left")
        return Status("now", "Not checked") if self.is_answered(draft, runs) else Status("plain", "Not answered")

    def reported(self, draft: Any, runs: Sequence[Run]) -> tuple[Any, Status]:
        """The answer that a report shows, and how it stands. These runs are in the order made, repeats included."""
        return self.counted_answer(draft, runs), self.status(draft, runs)

    def response(self, runs: Sequence[Run], scope: Scope) -> Response:
        """What stands under the block once it has a run."""
        tones: dict[Result, Tone] = {"right": "good", "wrong": "bad"}
        return Response(tones.get(runs[-1].result, "plain"), runs[-1].feedback)

    def describe(self, value: Any, scope: Scope) -> str:
        """An answer as HTML."""
        return escape(value)

    def solution(self, scope: Scope) -> str:
        """The key and its explanation as HTML, for staff and for students once it is released."""
        return ""

    def run(self, value: Any, result: Result, feedback: str, *, meaning: Any = None) -> Run:
        return Run(self.id, value, json.dumps(value if meaning is None else meaning, sort_keys=True), result, feedback)

    def refuse(self, message: str) -> Invalid:
        return Invalid(message, block=self.id)

    def clean_text(self, value: Any, limit: int) -> str:
        if not isinstance(value, str):
            raise self.refuse(f"The answer to `{self.id}` must be text.")
        if len(value) > limit:
            raise self.refuse(f"This answer has {len(value):,} characters, and the limit is {limit:,}.")
        if "\0" in value or value.encode(errors="ignore").decode() != value:
            raise self.refuse("This answer holds a character that is not text. Type it again without pasting.")
        return value


def latest(runs: Sequence[Run]) -> Run:
    if not runs:
        raise NotYet
    return runs[-1]


def was_right(runs: Sequence[Run]) -> bool:
    return any(run.result == "right" for run in runs)


def holds_yet(condition: Formula, scope: Scope) -> bool:
    """A condition on an answer that has not been given does not hold."""
    try:
        return condition.holds(scope)
    except NotYet:
        return False
