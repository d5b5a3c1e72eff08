"""Evaluating a try at a block."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from courseware import prepared
from courseware.models import User
from courseware.refusals import Final, Invalid
from labs import drafts
from labs.access import access_to
from labs.attempts import Address, answerable, as_row, holding, question_in, work_of
from labs.blocks.base import Question, Run
from labs.blocks.sealed import Sealed
from labs.blocks.simulate import Simulate
from labs.models import Attempt
from labs.work import Work

RUN_FIELDS = [*drafts.DRAFT_FIELDS, "gates_passed", "committed"]
# Repeats have no limit of their own.
MAX_KEPT = 10_000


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
        access_to(attempt, now).require_open()
        work = work_of(attempt)
        question = answerable(work, question_in(attempt, block))
        if isinstance(question, Simulate):
            raise Invalid(f"`{block}` runs as a job. Start it at attempt/jobs/.", block=block)
        run = question.evaluate(question.clean(value), work.scope(question))
        past = [earlier.key for earlier in work.runs_of(block)]
        counted = run.result != "unreadable" and run.key not in past
        if counted:
            require_a_try(attempt, work, question)
        # Going back to an earlier input uses no try, but later blocks must follow it.
        is_kept = counted or (run.key in past[:-1] and block not in attempt.final and len(work.runs) < MAX_KEPT)
        base = attempt.revision if base_revision is None else base_revision
        is_saved = (is_kept or run.value != attempt.answers.get(block)) and drafts.merge(
            attempt, {block: run.value}, base, now
        )
        if is_kept:
            # Other tabs notice a run by the revision, so it takes one even where its value was saved already.
            attempt.revision += not is_saved
            work = keep(attempt, work, run, now)
        if is_kept or is_saved:
            prepared.update(attempt, RUN_FIELDS)
    return Outcome(attempt, work, run, counted)


def keep(attempt: Attempt, work: Work, run: Run, now: datetime) -> Work:
    """Write a run, and note on the held attempt what follows from it. The caller stores `RUN_FIELDS`."""
    work = work.with_run(run)
    as_row(attempt, len(work.runs), run, now).save()
    attempt.gates_passed, attempt.saved_at = work.gates_passed, now
    if work.lab.questions[run.block].is_final(work.runs_of(run.block)):
        attempt.committed.append(run.block)
    return work


def require_a_try(attempt: Attempt, work: Work, question: Question) -> None:
    drafts.require_changeable(attempt, question.id)
    if not question.has_try_left(runs := work.runs_of(question.id)):
        one, many = ("look", "looks") if isinstance(question, Sealed) else ("try", "tries")
        used = f"your one {one}" if len(runs) == 1 else f"all {len(runs)} {many}"
        raise Final(f"You have used {used} here, perhaps in another tab, so this was not checked.", block=question.id)
