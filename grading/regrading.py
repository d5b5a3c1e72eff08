"""Scoring stored work by a later version's keys. Both halves run as errands."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from analytics.jobs.errands import Progress
from courseware import audit
from courseware.batches import batches
from courseware.models import Role, User
from courseware.roles import require_role
from grading import grades, release, results
from grading.models import Grade, Result
from labs import attempts
from labs.models import Attempt, Lab, LabVersion

# On SQLite, saves wait for each batch.
BATCH = 200
Grades = dict[int, list[Grade]]


def preview(*, progress: Progress, actor: int, version: int) -> dict[str, Any]:
    """Each student's seat id, grade before and after, and which way it moves. It changes nothing."""
    _, lab, keys = _read(actor, version)
    rows = []
    for seats in _batches(lab, progress):
        batch = list(attempts.graded_attempts(lab).filter(seat__in=seats))
        before = grades.grades_of(batch)
        after = _regraded(batch, before, keys, only_raises=False, now=timezone.now())
        old, new = (results.derive_all(lab, batch, events) for events in (before, after))
        rows += [_row(first, second) for id in before if (first := old[id]) and (second := new[id])]
    return {"version": version, "rows": rows}


def apply(*, progress: Progress, actor: int, version: int, only_raises: bool) -> dict[str, Any]:
    """It skips what already has these keys, so running it again changes nothing."""
    (user, lab, keys), changed = _read(actor, version), 0
    with transaction.atomic():
        attempts.hold_lab(lab)
        if (lab.regraded_to_id or 0) < version or (
            lab.regraded_to_id == version and lab.regrade_only_raises and not only_raises
        ):
            Lab.objects.filter(pk=lab.pk).update(regraded_to=keys, regrade_only_raises=only_raises)
            audit.record(
                user,
                "regraded",
                lab,
                course=lab.course,
                at=timezone.now(),
                version=keys.number,
                only_raises=only_raises,
            )
    for seats in _batches(lab, progress):
        with transaction.atomic():
            batch = attempts.hold_class(lab, seats)
            after = _regraded(batch, grades.grades_of(batch), keys, only_raises=only_raises, now=timezone.now())
            new = [grade for events in after.values() for grade in events if grade.pk is None]
            for grade in new:
                grade.actor = user
            Grade.objects.bulk_create(new)
            results.refresh(lab, batch)
            regraded = {grade.submission.attempt_id for grade in new}
            release.follow_regrade([attempt for attempt in batch if attempt.pk in regraded], timezone.now())
            changed += len(regraded)
    return {"changed": changed}


def _read(actor: int, version: int) -> tuple[User, Lab, LabVersion]:
    user, keys = User.objects.get(pk=actor), LabVersion.objects.select_related("lab__course").get(pk=version)
    require_role(user, keys.lab.course, Role.INSTRUCTOR)
    return user, keys.lab, keys


def _batches(lab: Lab, progress: Progress) -> Iterator[Sequence[int]]:
    """Of seat ids."""
    ids = list(attempts.graded_attempts(lab).order_by("pk").values_list("seat", flat=True))
    for done, batch in enumerate(batches(ids, BATCH)):
        progress(done * BATCH / len(ids))
        yield batch


def _regraded(batch: list[Attempt], before: Grades, keys: LabVersion, *, only_raises: bool, now: datetime) -> Grades:
    works = attempts.works_of([a for a in batch if any(g.version_id < keys.pk for g in before.get(a.pk, ()))])

    def again(grade: Grade) -> Grade:
        if grade.version_id >= keys.pk:
            return grade
        then = grades.submitted_work(works[grade.submission.attempt_id], grade.submission)
        new = grades.with_marks(grades.scored(then, grade.submission, keys, now), grade.marks)
        new.kind = Grade.Kind.REGRADE
        return grade if only_raises and not grades.rises(grade, new) else new

    return {id: list(map(again, events)) for id, events in before.items()}


def _row(before: Result, after: Result) -> list[Any]:
    gain = after.hundredths * (before.hundredths_possible or 1) - before.hundredths * (after.hundredths_possible or 1)
    return [before.seat_id, _in_words(before), _in_words(after), (gain > 0) - (gain < 0)]


def _in_words(result: Result) -> str:
    if result.is_awaiting:
        return f"{result.points.normalize():f} of {result.out_of.normalize():f}, so far"
    return f"{result}{', overridden' * result.is_overridden}"
