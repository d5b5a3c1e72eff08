"""What a piece of work scores. A pure function of the lab, the answers, the runs and the hints."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from labs.blocks.base import Question
from labs.problems import Problem
from labs.work import Work


@dataclass(frozen=True)
class Score:
    parts: dict[str, Decimal | None]
    """The points for each question that carries any. None means that a person must mark it."""
    hint_price: Decimal
    maximum: Decimal

    @property
    def total(self) -> Decimal:
        return max(sum(filter(None, self.parts.values()), -self.hint_price), Decimal(0))

    @property
    def awaiting_marking(self) -> bool:
        return None in self.parts.values()


def score(work: Work) -> Score:
    questions = work.lab.questions.values()
    shown = (rung for q in questions if q.hints for rung in q.hints.rungs[: work.hints.get(q.id, 0)])
    return Score(
        parts={question.id: _points(work, question) for question in questions if question.points},
        hint_price=sum((rung.price for rung in shown), Decimal(0)),
        maximum=work.lab.max_score,
    )


def unanswered(work: Work) -> list[Question]:
    """The required questions that stand in the way of handing in."""
    required = (question for question in work.lab.questions.values() if question.required)
    return [
        q for q in required if not (work.can_answer(q) and q.is_answered(q.draft_in(work.answers), work.runs_of(q.id)))
    ]


def _points(work: Work, question: Question) -> Decimal | None:
    if not work.can_answer(question):
        return Decimal(0)
    try:
        earned = question.earns(question.draft_in(work.answers), work.runs_of(question.id), work.scope(question))
    except Problem as problem:
        # The author's fault must neither stop the hand-in nor cost the student points.
        work.lab.log_fault(problem)
        return None
    if earned is None:
        return None
    share = question.points * earned.numerator / earned.denominator
    return share if earned.denominator == 1 else share.quantize(Decimal("0.01"), ROUND_HALF_UP)
