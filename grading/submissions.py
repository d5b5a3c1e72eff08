"""Handing in."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from courseware.models import User
from courseware.refusals import Conflict, Final, Invalid
from grading import grades, results
from grading.grades import current_grade, submitted_work
from grading.models import Grade, Submission
from labs import outline, public, scoring
from labs.access import access_to
from labs.attempts import Address, holding, reread, work_of
from labs.blocks.base import Question
from labs.models import Attempt, Lab
from labs.work import Work

MAX_SUBMISSIONS = 1_000
MAX_KEY_LENGTH = 255


@dataclass(frozen=True)
class Receipt:
    attempt: Attempt
    grade: Grade
    is_new: bool


def submit(*, actor: User, address: Address, key: str = "", base_revision: int | None = None, now: datetime) -> Receipt:
    """Freeze and score the draft. A known key, or no key and no change, returns the earlier submission."""
    if len(key) > MAX_KEY_LENGTH or not key.isprintable():
        raise Invalid(f"An Idempotency-Key is printable text of at most {MAX_KEY_LENGTH} characters.")
    with holding(actor, address, now) as attempt:
        # Asked before the lock, so that a student whose first request got in is told so.
        latest = current_grade(attempt)
        if key and latest and (earlier := _graded_under(attempt, key)):
            return Receipt(attempt, earlier, is_new=False)
        access_to(attempt, now).require_open()
        reread(attempt.lab)
        work, last = work_of(attempt), latest.submission if latest else None
        if latest and not key and _is_repeat(attempt, work, latest.submission):
            return Receipt(attempt, latest, is_new=False)
        if base_revision is not None and base_revision != attempt.revision:
            raise Conflict("Your answers changed in another tab or device. Look them over, then hand in again.")
        if not submissions_left(attempt, work, last):
            raise Final("You have used every submission that this lab allows.")
        _require_answers(attempt, work)
        grade = freeze(attempt, work, latest, key=key, now=now)
        store(attempt.lab, [grade])
        scored = (work, grades.as_graded(work, grade)) if attempt.is_released else ()
        if any(id not in attempt.keys_shown for one in scored for id in keys_within_reach(one)):
            # The student has got further since the release. A score now would give those keys away.
            attempt.released_at = None
            attempt.save(update_fields=["released_at"])
    return Receipt(attempt, grade, is_new=True)


def has_changed(attempt: Attempt, work: Work, last: Submission | None) -> bool:
    """Whether handing in now would hand in anything new."""
    return (_answers(attempt, last), len(work.runs)) != ((last.answers, last.run_count) if last else ({}, 0))


def is_since_opening(attempt: Attempt, submission: Submission) -> bool:
    """Whether it was handed in since the lab last opened for the student."""
    return submission.times_closed == attempt.times_closed


def keys_within_reach(work: Work) -> tuple[str, ...]:
    """The questions that the student has reached and whose keys are worth points, and what holds their answers."""
    keyed = (q for q in work.lab.questions.values() if q.has_secret_key and work.can_answer(q))
    return tuple(dict.fromkeys(id for q in keyed for id in (q.id, q.held_by)))


def submissions_left(attempt: Attempt, work: Work, last: Submission | None) -> int:
    limit = None if attempt.is_practice else work.lab.front.submissions
    return max((limit or MAX_SUBMISSIONS) - (last.number if last else 0), 0)


def freeze(
    attempt: Attempt, work: Work, latest: Grade | None, *, key: str = "", automatic: bool = False, now: datetime
) -> Grade:
    """A submission and its score, not yet stored. An automatic one is dated at the last save."""
    last = latest.submission if latest else None
    answers = _answers(attempt, last)
    tasks = list(filter(outline.is_task, work.lab.questions.values()))
    submission = Submission(
        attempt=attempt,
        number=last.number + 1 if last else 1,
        version=attempt.version,
        submitted_at=(attempt.saved_at or now) if automatic else now,
        is_automatic=automatic,
        idempotency_key=key,
        answers=answers,
        run_count=len(work.runs),
        hints_shown=attempt.hints_shown,
        gates_passed=attempt.gates_passed,
        times_closed=attempt.times_closed,
        tasks=len(tasks),
        tasks_attempted=sum(task.is_answered(task.draft_in(answers), work.runs_of(task.id)) for task in tasks),
    )
    # After a regrade, handing in again must not bring the old keys back.
    version = latest.version if latest and latest.version_id != attempt.version_id else attempt.version
    grade, lab = grades.scored(submitted_work(work, submission), submission, version, now), attempt.lab
    if lab.regraded_to_id and lab.regraded_to_id > version.pk and lab.regraded_to:
        newer = grades.scored(submitted_work(work, submission), submission, lab.regraded_to, now)
        grade = grade if lab.regrade_only_raises and not grades.rises(grade, newer) else newer
    return grades.with_marks(grade, grades.marks_still_good(latest, grade)) if latest else grade


def store(lab: Lab, new: list[Grade]) -> None:
    Submission.objects.bulk_create(grade.submission for grade in new)
    Grade.objects.bulk_create(new)
    results.refresh(lab, [grade.submission.attempt for grade in new])


def _graded_under(attempt: Attempt, key: str) -> Grade | None:
    return Grade.objects.oldest_first().filter(submission__attempt=attempt, submission__idempotency_key=key).last()


def _is_repeat(attempt: Attempt, work: Work, last: Submission) -> bool:
    """After a reopening the same work is a new submission, which stops the next lock handing in a later draft."""
    return not has_changed(attempt, work, last) and (
        is_since_opening(attempt, last) or not submissions_left(attempt, work, last)
    )


def _answers(attempt: Attempt, last: Submission | None) -> dict[str, Any]:
    """The draft, except that a question whose key has been seen keeps the answer that was marked."""
    marked = {id: value for id, value in last.answers.items() if id in attempt.keys_shown} if last else {}
    return {id: value for id, value in attempt.answers.items() if id not in attempt.keys_shown} | marked


def still_required(attempt: Attempt, work: Work) -> list[Question]:
    """A question whose key has been shown takes no answer, so it cannot stand in the way."""
    return [question for question in scoring.unanswered(work) if question.id not in attempt.keys_shown]


def _require_answers(attempt: Attempt, work: Work) -> None:
    if missing := still_required(attempt, work):
        # A question behind a gate is named by its id alone.
        named = [f"“{public.title_of(work, q)}”" for q in missing if work.can_answer(q)]
        later = ["a question further on, which opens as you finish the steps above"] * (len(named) < len(missing))
        raise Invalid(f"Before you hand in, answer {' and '.join(named + later)}.", required=[q.id for q in missing])
