"""A lab's dates, its extensions, and how it counts."""

from collections.abc import Collection, Mapping
from datetime import datetime
from itertools import pairwise
from typing import Any

from django.db import transaction

from courseware import audit
from courseware.models import Course, Enrollment, Role, Section
from courseware.refusals import Forbidden, Invalid, NotFound
from courseware.roles import STAFF, Actor, has_role, require_role, students_seen_by
from courseware.validation import validate
from labs.access import TIMES
from labs.attempts import GRADING, hold_class
from labs.locks import check_scope
from labs.models import Extension, Lab, Schedule
from labs.settling import changing_rules
from labs.signals import terms_changed


def set_dates(
    *,
    actor: Actor,
    lab: Lab,
    section: Section | None = None,
    opens_at: datetime | None = None,
    due_at: datetime | None = None,
    closes_at: datetime | None = None,
    now: datetime,
) -> Schedule:
    """Replace the dates of the class or of one section. With none, the schedule is removed."""
    require_role(actor, lab.course, Role.INSTRUCTOR)
    check_scope(lab, None, section)
    times = dict(zip(TIMES, (opens_at, due_at, closes_at), strict=True))
    _check_order(opens_at, due_at, closes_at)
    with changing_rules(lab, None, now, moves_dates=True):
        schedule, _ = Schedule.objects.update_or_create(lab=lab, section=section, defaults={**times, "made_at": now})
        audit.record(actor, "set dates", schedule, course=lab.course, at=now, **_in_words(lab, times))
        if not any(times.values()):
            schedule.delete()
        _check_sections(lab)
    return schedule


def may_extend(actor: Actor, course: Course) -> bool:
    return has_role(actor, course, *(STAFF if course.tas_extend else [Role.INSTRUCTOR]))


def extend(
    *,
    actor: Actor,
    lab: Lab,
    seats: Collection[Enrollment],
    due_at: datetime | None = None,
    closes_at: datetime | None = None,
    reason: str = "",
    now: datetime,
) -> None:
    """Let these students work on, whatever closes the lab for the class. With no time, their extensions end."""
    require_role(actor, lab.course, *STAFF)
    if not may_extend(actor, lab.course):
        raise Forbidden("In this course, only an instructor can change extensions.")
    ids = {seat.pk for seat in seats}
    if not ids <= set(students_seen_by(actor, lab.course).values_list("pk", flat=True)):
        raise NotFound("One of these is not a student of yours.")
    _check_order(None, due_at, closes_at)
    times = {"due_at": due_at, "closes_at": closes_at}
    with changing_rules(lab, ids, now, moves_dates=True):
        Extension.objects.filter(lab=lab, seat__in=ids).delete()
        if is_granted := any(times.values()):
            Extension.objects.bulk_create(
                Extension(lab=lab, seat=seat, reason=reason, made_at=now, **times) for seat in seats
            )
        details = {"students": audit.listed(seats), "reason": reason, **_in_words(lab, times)}
        audit.record(actor, "extended" if is_granted else "ended extension", lab, course=lab.course, at=now, **details)


@transaction.atomic
def set_grading(*, actor: Actor, lab: Lab, settings: Mapping[str, Any], now: datetime) -> None:
    """Change any of `GRADING`. Grades follow at once."""
    require_role(actor, lab.course, Role.INSTRUCTOR)
    held = hold_class(lab)
    changes = {name: [str(getattr(lab, name)), str(settings[name])] for name in GRADING if name in settings}
    for name in changes:
        setattr(lab, name, settings[name])
    validate(lab, exclude=("regraded_to", "released_at"))
    lab.save(update_fields=changes)
    audit.record(actor, "changed grading", lab, course=lab.course, at=now, **changes)
    terms_changed.send(Lab, lab=lab, attempts=held)


def _check_order(
    opens_at: datetime | None, due_at: datetime | None, closes_at: datetime | None, whose: str = ""
) -> None:
    if any(first > second for first, second in pairwise(filter(None, [opens_at, due_at, closes_at]))):
        raise Invalid(f"{whose}A lab must open before it is due, and be due no later than it closes.")


def _check_sections(lab: Lab) -> None:
    """A section takes the times that it lacks from the class, and must not end up due before it opens."""
    schedules = {schedule.section: schedule for schedule in Schedule.objects.filter(lab=lab).select_related("section")}
    for section, own in schedules.items():
        opens_at, due_at, closes_at = (getattr(own, name) or getattr(schedules.get(None), name, None) for name in TIMES)
        _check_order(opens_at, due_at or closes_at, None, f"That would not work for {section}. ")


def _in_words(lab: Lab, times: Mapping[str, datetime | None]) -> dict[str, str | None]:
    return {name: moment.astimezone(lab.course.zone).isoformat() if moment else None for name, moment in times.items()}
