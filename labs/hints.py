"""Hint ladders: rungs open by the count of runs, and are shown in order when asked for."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from courseware import prepared
from courseware.models import User
from courseware.refusals import Forbidden
from labs.access import access_to
from labs.attempts import Address, answerable, holding, question_in, work_of
from labs.blocks.base import Question
from labs.models import Attempt, HintRung
from labs.work import Work


@dataclass(frozen=True)
class Hint:
    attempt: Attempt
    number: int
    html: str


def reveal_hint(*, actor: User, address: Address, block: str, rung: int | None = None, now: datetime) -> Hint:
    """Show the next rung of the ladder that counts this block. Naming the rung makes a retry harmless."""
    with holding(actor, address, now) as attempt:
        access_to(attempt, now).require_open()
        work = work_of(attempt)
        carrier = work.lab.ladder_for.get(question_in(attempt, block).id)
        if not carrier or not carrier.hints:
            raise Forbidden("This question has no hints.")
        answerable(work, question_in(attempt, carrier.id))
        rungs, shown = carrier.hints.rungs, work.hints.get(carrier.id, 0)
        number = rung or shown + 1
        if number > len(rungs):
            raise Forbidden("There are no more hints here.")
        if number > shown + 1:
            raise Forbidden(f"Hints open in order, and the next is hint {shown + 1}.")
        if (lacking := rungs[number - 1].after - work.runs_counted(carrier)) > 0:
            raise Forbidden(f"The next hint opens after {lacking} more run{'s' * (lacking > 1)}.")
        html = rungs[number - 1].say.html(work.scope(carrier))
        if number > shown:
            row = HintRung.objects.get(ladder__version=attempt.version, ladder__block=carrier.id, number=number)
            attempt.reveals.create(rung=row, at=now)
            attempt.hints_shown[carrier.id] = number
            prepared.update(attempt, ["hints_shown"])
    return Hint(attempt, number, html)


def public_ladder(work: Work, carrier: Question) -> dict[str, Any] | None:
    """The ladder as its student may see it: a rung has text only once it has been shown."""
    if not carrier.hints:
        return None
    shown, runs = work.hints.get(carrier.id, 0), work.runs_counted(carrier)
    rungs = [
        {
            "number": number,
            "title": rung.title or f"Hint {number}",
            "after": rung.after,
            "price": float(rung.price),
            "open": rung.after <= runs,
            "text": rung.say.html(work.scope(carrier)) if number <= shown else None,
        }
        for number, rung in enumerate(carrier.hints.rungs, 1)
    ]
    return {"runs": runs, "shown": shown, "rungs": rungs}


def has_hint_waiting(work: Work, question: Question) -> bool:
    carrier = work.lab.ladder_for.get(question.id)
    if not carrier or not carrier.hints or not work.can_answer(carrier):
        return False
    unseen = carrier.hints.rungs[work.hints.get(carrier.id, 0) :]
    return bool(unseen) and unseen[0].after <= work.runs_counted(carrier)
