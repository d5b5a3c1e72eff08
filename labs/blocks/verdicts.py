from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator, Field

from labs.format.schema import Formula, Schema, Text, Tone
from labs.formulas.scope import Scope
from labs.problems import Problem


class Verdict(Schema):
    when: Formula | None = None
    tone: Tone = "plain"
    say: Text


def _all_reachable(verdicts: list[Verdict]) -> list[Verdict]:
    for above, verdict in pairwise(verdicts):
        if not above.when:
            raise Problem(verdict.line, "This verdict can never show, because the one above it has no `when`.")
    return verdicts


Verdicts = Annotated[list[Verdict], Field(max_length=50), AfterValidator(_all_reachable)]


def verdict_for(verdicts: Sequence[Verdict], scope: Scope) -> Verdict | None:
    """The first whose condition holds. One with no condition always does."""
    return next((verdict for verdict in verdicts if not verdict.when or verdict.when.holds(scope)), None)
