"""Points that a person gives: the queue of written answers, marks, and rulings on a whole lab."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import datetime, timedelta
from decimal import Decimal

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from courseware import audit
from courseware.models import Enrollment, User
from courseware.refusals import Conflict, Invalid, NotFound
from courseware.roles import Actor, student_for, students_seen_by
from courseware.templatetags.look import points as in_words
from grading import grades, results
from grading.models import Grade, Result, Ruling
from labs import attempts
from labs.models import Attempt, Lab
from labs.versions import document_of

CLAIM = timedelta(minutes=10)


def awaiting(actor: Actor, lab: Lab, block: str | None = None) -> QuerySet[Result]:
    mine = lab.results.filter(is_trial=False, state=Result.State.AWAITING, seat__in=students_seen_by(actor, lab.course))
    # Unlike `contains`, this tells `Q1` from `q1` on SQLite too.
    return mine.filter(unmarked__regex=f" {block} ") if block else mine


def queue_sizes(results: QuerySet[Result]) -> dict[tuple[int, str], int]:
    """By lab id and question."""
    sizes: dict[tuple[int, str], int] = {}
    for lab, unmarked, count in results.values_list("lab", "unmarked").annotate(Count("pk")).order_by():
        for block in unmarked.split():
            sizes[lab, block] = sizes.get((lab, block), 0) + count
    return sizes


def next_to_mark(*, actor: User, lab: Lab, block: str, after: int = 0, now: datetime) -> int | None:
    """The id of a submission that nobody else is marking, looking first past the attempt `after`."""
    lab.results.filter(claimed_by=actor).update(claimed_by=None)
    free = awaiting(actor, lab, block).filter(Q(claimed_by=None) | Q(claimed_until__lt=now)).order_by("pk")
    while result := free.filter(pk__gt=after).first() or free.first():
        if free.filter(pk=result.pk).update(claimed_by=actor, claimed_until=now + CLAIM):
            attempt = result.attempt
            could_count = results.contenders(
                lab, results.terms_of(lab, [attempt])[attempt.pk], grades.grades_of([attempt])[attempt.pk]
            )
            # The student may have handed in again just now.
            return next((g for g in could_count if g.parts.get(block, "") is None), could_count[-1]).submission_id
    return None


def mark(
    *,
    actor: Actor,
    lab: Lab,
    seat: Enrollment,
    submission: int,
    block: str,
    points: Decimal | None,
    comment: str = "",
    ticked: Sequence[str] = (),
    seen: str = "",
    now: datetime,
) -> None:
    """Give one answer its points or, with None, take a mark back. `seen` is the stamp of the mark that it replaces.

    It also reaches the student's later submissions of the same answer.
    """
    with _holding(actor, lab, seat, now) as attempt:
        all_grades = grades.grades_of([attempt]).get(attempt.pk, [])
        grade = next((grade for grade in all_grades if grade.submission_id == submission), None)
        if grade is None or block not in grade.scored:
            raise NotFound("There is no such answer to mark.")
        if (earlier := grade.marks.get(block, {})).get("stamp", "") != seen:
            did = f"gave it {in_words(earlier['points'])}" if earlier else "took its mark back"
            raise Conflict(
                f"Somebody else {did} while you had it open, so yours was not saved. Save again to replace theirs."
            )
        _check_range(points, document_of(grade.version).questions[block].points)
        if grade.scored[block] is not None and not comment.strip():
            raise Invalid("Overriding an automatic score needs a reason.")
        given = {
            block: {"points": str(points), "comment": comment, "ticked": list(ticked), "stamp": secrets.token_hex(8)}
        }
        note = " ".join([f"{block}: {'taken back' if points is None else in_words(points)}.", *ticked, comment]).strip()
        could_count = results.contenders(lab, results.terms_of(lab, [attempt])[attempt.pk], all_grades)
        for same in (g for g in dict.fromkeys([grade, *could_count]) if grades.has_same_answer(grade, g, block)):
            event = copy(same)
            event.pk, event._state.adding = None, True
            event.kind, event.actor, event.at, event.note = Grade.Kind.MARK, actor, now, note
            others = {id: kept for id, kept in same.marks.items() if id != block}
            grades.with_marks(event, others if points is None else others | given).save()
        audit.record(actor, "marked", attempt, course=lab.course, at=now, block=block, points=str(points))


def rule(
    *,
    actor: Actor,
    lab: Lab,
    seat: Enrollment,
    kind: Ruling.Kind,
    points: Decimal | None = None,
    reason: str,
    seen: int = 0,
    now: datetime,
) -> None:
    """Override a lab's grade, excuse it, or lift either. `seen` is the id of the latest ruling that the actor saw."""
    if not reason.strip():
        raise Invalid("Give a reason. It is kept in the grade’s history.")
    if kind == Ruling.Kind.OVERRIDE and points is None:
        raise Invalid("Give the points.")
    with _holding(actor, lab, seat, now) as attempt:
        if (attempt.rulings.order_by("id").values_list("pk", flat=True).last() or 0) != seen:
            raise Conflict("Somebody else changed this grade while you had it open, so yours was not saved.")
        _check_range(points := points if kind == Ruling.Kind.OVERRIDE else None, lab.out_of)
        attempt.rulings.create(kind=kind, points=points, out_of=lab.out_of, reason=reason, actor=actor, at=now)
        # Lifting the ruling on a lab that was never handed in leaves no grade.
        Result.objects.filter(attempt=attempt, grade=None).delete()
        audit.record(actor, kind.label.lower(), attempt, course=lab.course, at=now, points=str(points), reason=reason)


@contextmanager
def _holding(actor: Actor, lab: Lab, seat: Enrollment, now: datetime) -> Iterator[Attempt]:
    with transaction.atomic():
        attempt = attempts.attempt_of(student_for(actor, lab.course, seat.pk), lab, now)
        list(Attempt.objects.select_for_update().filter(pk=attempt.pk).values_list("pk"))
        attempts.reread(lab)
        yield attempt
        results.refresh(lab, [attempt])


def _check_range(points: Decimal | None, most: Decimal) -> None:
    if points is not None and not 0 <= points <= most:
        raise Invalid(f"Give from 0 to {in_words(most)} points.")
