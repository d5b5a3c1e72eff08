"""A submission's score: making the events of its history, and reading the latest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from functools import cache
from typing import Any

from django.db.models import QuerySet

from courseware.prepared import Prepared, Slot
from grading.models import Grade, Submission
from labs import scoring
from labs.models import Attempt, LabVersion
from labs.replaying import replayed
from labs.versions import document_of
from labs.work import Work

_latest = Prepared(lambda: _events().filter(submission__attempt=Slot("attempt")).reverse()[:1])


def _events(*deferred: str) -> QuerySet[Grade]:
    return Grade.objects.oldest_first().select_related("submission").defer(*deferred)


@cache
def _of_one(*deferred: str) -> Prepared:
    return Prepared(lambda: _events(*deferred).filter(submission__attempt=Slot("attempt")))


def current_grade(attempt: Attempt) -> Grade | None:
    """The score of the latest submission, which a late penalty may keep from counting."""
    return next(iter(_latest(attempt=attempt.pk)), None)


def current_grades(attempts: Sequence[Attempt]) -> dict[int, Grade]:
    """By attempt id, in one query."""
    return {id: grades[-1] for id, grades in grades_of(attempts).items()}


def grades_of(attempts: Sequence[Attempt], *deferred: str) -> dict[int, list[Grade]]:
    """By attempt id, the latest event of each submission, oldest first. It takes one query."""
    events = (
        _of_one(*deferred)(attempt=attempts[0].pk)
        if len(attempts) == 1
        else _events(*deferred).filter(submission__attempt__in=attempts).iterator()
    )
    by_attempt = defaultdict(list)
    for grade in {grade.submission_id: grade for grade in events}.values():
        by_attempt[grade.submission.attempt_id].append(grade)
    return dict(by_attempt)


def submitted_work(work: Work, submission: Submission) -> Work:
    """The attempt's work as it stood in a submission."""
    runs = work.runs[: submission.run_count]
    return Work(work.lab, submission.answers, runs, submission.hints_shown, submission.gates_passed)


def as_graded(work: Work, grade: Grade) -> Work:
    """The work under the keys that this grade used."""
    return work if grade.version_id == grade.submission.version_id else replayed(work, document_of(grade.version))


def scored(then: Work, submission: Submission, version: LabVersion, now: datetime) -> Grade:
    """What a version's keys give a submission's work. It is not stored yet."""
    grade = Grade(submission=submission, kind=Grade.Kind.AUTOMATIC, version=version, at=now)
    score = scoring.score(as_graded(then, grade))
    grade.scored = {id: None if points is None else str(points) for id, points in score.parts.items()}
    grade.score, grade.max_score, grade.hint_price = score.total, score.maximum, score.hint_price
    grade.awaiting_marking = score.awaiting_marking
    return grade


def with_marks(grade: Grade, marks: Mapping[str, Any]) -> Grade:
    """Put marks on an event that is not stored yet. None can exceed what its question is now worth."""
    if marks or grade.marks:
        questions = document_of(grade.version).questions
        worth = {id: questions[id].points for id in marks if id in grade.scored}
        grade.marks = {
            id: mark | {"points": str(min(Decimal(mark["points"]), worth.get(id, Decimal(mark["points"]))))}
            for id, mark in marks.items()
        }
        parts = {id: None if points is None else Decimal(points) for id, points in grade.parts.items()}
        score = scoring.Score(parts, grade.hint_price, grade.max_score)
        grade.score, grade.awaiting_marking = score.total, score.awaiting_marking
    return grade


def marks_still_good(earlier: Grade, later: Grade) -> dict[str, Any]:
    return {id: mark for id, mark in earlier.marks.items() if has_same_answer(earlier, later, id)}


def has_same_answer(one: Grade, other: Grade, block: str) -> bool:
    """A change of spacing is no change. A goal is met by a run, so what the keys give must agree too."""
    asked = ((document_of(grade.version).questions.get(block), grade.submission.answers) for grade in (one, other))
    answers = [question and question.draft_in(given) for question, given in asked]
    first, second = (answer.split() if isinstance(answer, str) else answer for answer in answers)
    return first == second and one.scored.get(block) == other.scored.get(block)


def rises(before: Grade, after: Grade) -> bool:
    """As a share, since the points possible can change too."""
    return after.score * (before.max_score or 1) > before.score * (after.max_score or 1)
