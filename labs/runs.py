"""Evaluating a try at a block."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from courseware.models import User
from courseware.refusals import Final
from labs import drafts
from labs.access import access_to
from labs.attempts import Address, answerable, holding, question_in, work_of
from labs.blocks.base import Question, Run
from labs.models import Attempt
from labs.work import Work


@dataclass(frozen=True)
class Outcome:
    attempt: Attempt
    work: Work
    run: Run
    counted: bool
    """False for an unreadable answer and for a repeat."""


def run_block(
    *, actor: User, address: Address, block: str, value: Any, base_revision: int | None = None, now: datetime
) -> Outcome:
    """Evaluate a value and save it as the block's answer. With no `base_revision`, it replaces whatever is saved."""
    with holding(actor, address, now) as attempt:
        access_to(attempt).require_open()
        work = work_of(attempt)
        question = answerable(work, question_in(attempt, block))
        run = question.evaluate(question.clean(value), work.scope(question))
        # The result is compared too, because a key that reads an earlier block can have changed since.
        is_repeat = any((run.identity, run.result) == (past.identity, past.result) for past in work.runs_of(block))
        counted = run.result != "unreadable" and not is_repeat
        if counted:
            _require_a_try(attempt, work, question)
        base = attempt.revision if base_revision is None else base_revision
        is_changed = (counted or run.value != attempt.answers.get(block)) and drafts.merge(
            attempt, {block: run.value}, base, now
        )
        if counted:
            # Other tabs notice a run by the revision, so it takes one even where its value was saved already.
            attempt.revision += not is_changed
            work = work.with_run(run)
            attempt.runs.create(number=len(work.runs), at=now, **asdict(run))
            attempt.gates_passed, attempt.saved_at = work.gates_passed, now
            attempt.committed += [block] if question.is_final(work.runs_of(block)) else []
        if counted or is_changed:
            attempt.save(update_fields=[*drafts.DRAFT_FIELDS, "gates_passed", "committed"])
    return Outcome(attempt, work, run, counted)


def _require_a_try(attempt: Attempt, work: Work, question: Question) -> None:
    drafts.require_changeable(attempt, question.id)
    if not question.has_try_left(runs := work.runs_of(question.id)):
        used = "your one try" if len(runs) == 1 else f"all {len(runs)} tries"
        raise Final(f"You have used {used} here, perhaps in another tab, so this was not checked.", block=question.id)
