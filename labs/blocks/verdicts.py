from collections.abc import Sequence

from labs.format.schema import Formula, Schema, Text, Tone
from labs.formulas.scope import Scope


class Verdict(Schema):
    when: Formula | None = None
    tone: Tone = "plain"
    say: Text


def verdict_for(verdicts: Sequence[Verdict], scope: Scope) -> Verdict | None:
    """The first whose condition holds. One with no condition always does."""
    return next((verdict for verdict in verdicts if not verdict.when or verdict.when.holds(scope)), None)
