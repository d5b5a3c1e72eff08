from collections.abc import Sequence
from typing import Any, Self

from pydantic import model_validator

from labs.blocks.base import Response, Run, Sample, Status
from labs.blocks.options import OptionsQuestion
from labs.blocks.verdicts import Verdicts, verdict_for
from labs.format.schema import names_in
from labs.formulas.scope import Scope
from labs.formulas.values import Record, field_of


class Predict(OptionsQuestion):
    """A call that is made once. Its points are for committing, right or wrong."""

    kind = "predict"
    looks_ahead = ("verdicts",)

    tries: int = 1
    verdicts: Verdicts = []

    @model_validator(mode="after")
    def _once(self) -> Self:
        if "tries" in self.model_fields_set:
            raise ValueError("A prediction is made once, so it has no `tries`.")
        return self

    @property
    def has_secret_key(self) -> bool:
        return False

    def is_final(self, runs: Sequence[Run]) -> bool:
        return bool(runs)

    def evaluate(self, value: Any, scope: Scope) -> Run:
        return self.run(value, "recorded", self.replies(value, scope))

    def samples(self, scope: Scope) -> list[Sample]:
        return [Sample(id, "recorded") for id in self.options]

    def earns(self, draft: Any, runs: Sequence[Run], scope: Scope) -> bool:
        return bool(runs)

    def counted_answer(self, draft: Any, runs: Sequence[Run]) -> Any:
        return runs[0].value if runs else None

    def is_answered(self, draft: Any, runs: Sequence[Run]) -> bool:
        return bool(runs)

    def status(self, draft: Any, runs: Sequence[Run]) -> Status:
        return Status("good", "Committed") if runs else Status("now" if draft else "plain", "Not committed")

    def response(self, runs: Sequence[Run], scope: Scope) -> Response:
        read = (scope.names[name] for name in names_in(self.verdicts))
        has_results = all(field_of(block, "done") for block in read if isinstance(block, Record))
        verdict = verdict_for(self.verdicts, scope) if has_results else None
        return Response(verdict.tone, verdict.say.html(scope)) if verdict else super().response(runs, scope)
