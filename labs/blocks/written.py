from collections.abc import Sequence
from typing import Any, Self

from pydantic import model_validator

from labs.blocks.base import Question, Run, Sample, Status
from labs.format.schema import Text
from labs.formulas.scope import Scope

MAX_LENGTH = 20_000
# Every run keeps a copy of the text.
MAX_COMMITS = 50


class Written(Question):
    """The `text` block: reasoning or a takeaway, in the student's words."""

    kind = "text"

    prompt: Text
    start: Text | None = None

    @model_validator(mode="after")
    def _not_evaluated(self) -> Self:
        if self.tries:
            raise ValueError("A written answer is never right or wrong, so it has no `tries`.")
        return self

    @property
    def inputs_possible(self) -> float:
        return MAX_COMMITS

    @property
    def is_checked(self) -> bool:
        return False

    @property
    def is_marked_by_staff(self) -> bool:
        return True

    @property
    def has_secret_key(self) -> bool:
        return False

    def has_try_left(self, runs: Sequence[Run]) -> bool:
        return len(runs) < MAX_COMMITS

    def public(self, scope: Scope) -> dict[str, Any]:
        start = self.start.plain(scope) if self.start else ""
        return {**super().public(scope), "start": start, "max_length": MAX_LENGTH}

    def clean(self, value: Any) -> Any:
        return self.clean_text(value, MAX_LENGTH)

    def evaluate(self, value: Any, scope: Scope) -> Run:
        if not value.strip():
            return self.run(value, "unreadable", "Write your answer first.")
        return self.run(value, "recorded", "Recorded. You can still reword it.", meaning=value.split())

    def samples(self, scope: Scope) -> list[Sample]:
        return [Sample("A sample answer.", "recorded"), Sample(" ", "unreadable")]

    def earns(self, draft: Any, runs: Sequence[Run], scope: Scope) -> bool | None:
        return None if self.is_answered(draft, runs) else False

    def counted_answer(self, draft: Any, runs: Sequence[Run]) -> Any:
        return draft

    def is_answered(self, draft: Any, runs: Sequence[Run]) -> bool:
        return bool(draft and draft.strip())

    def status(self, draft: Any, runs: Sequence[Run]) -> Status:
        if self.is_answered(draft, runs):
            return Status("good", "Written")
        return Status("plain", "Not reworded" if self.start and draft is None else "Empty")
