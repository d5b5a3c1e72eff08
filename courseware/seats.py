"""Giving people seats in a course, and changing them."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from courseware import accounts, audit
from courseware.models import Course, Enrollment, Role
from courseware.refusals import Invalid
from courseware.roles import Actor, require_administrator, require_role
from courseware.signals import became_student
from courseware.validation import validate

AUDITED = ("role", "name", "login", "student_id", "email", "lms_id", "dropped", "user_id")


@dataclass(frozen=True)
class Enrolled:
    seat: Enrollment
    password: str | None
    """Set only where the account is new."""


@transaction.atomic
def enroll(
    *, actor: Actor, course: Course, login: str, role: Role | None = None, name: str = "", now: datetime
) -> Enrolled:
    """Seat the account with this login, making it if need be. Without a role, an existing seat keeps its own."""
    require_administrator(actor)
    user, password = accounts.find_account(login), None
    if user is None:
        password = accounts.random_password()
        user = accounts.create_account(login, password)
    seat = (
        course.seats.filter(user=user).first()
        or course.seats.filter(user=None, login__iexact=login).first()
        or Enrollment(course=course, login=user.username, name=user.get_full_name() or user.username)
    )
    seat.user = user
    seat.role, seat.name, seat.dropped = role or seat.role, name or seat.name, False
    return Enrolled(save_seat(actor=actor, seat=seat, now=now), password)


@transaction.atomic
def save_seat(*, actor: Actor, seat: Enrollment, now: datetime) -> Enrollment:
    """Store a new or changed seat. An instructor can detach an account, but never choose one."""
    require_role(actor, seat.course, Role.INSTRUCTOR)
    before = Enrollment.objects.filter(pk=seat.pk).values(*AUDITED).first()
    if seat.user_id is not None and seat.user_id != (before and before["user_id"]):
        require_administrator(actor)
        seat.times_claimed += 1
    if actor and not actor.is_superuser and before and before["user_id"] == actor.pk and not _teaches(seat):
        raise Invalid("You cannot take away your own access. Ask another instructor to do it.")
    validate(seat)
    seat.save()
    if before and before["role"] != Role.STUDENT and not seat.is_staff:
        became_student.send(Enrollment, seat=seat)
    changes = {field: getattr(seat, field) for field in AUDITED if not before or before[field] != getattr(seat, field)}
    if changes:
        audit.record(actor, "changed seat" if before else "enrolled", seat, course=seat.course, at=now, **changes)
    return seat


def _teaches(seat: Enrollment) -> bool:
    return seat.role == Role.INSTRUCTOR and not seat.dropped and seat.user_id is not None
