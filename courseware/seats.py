"""Giving people seats in a course, and changing them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import ProtectedError

from courseware import accounts, audit
from courseware.models import AuditEntry, Course, Enrollment, Role, Section, User
from courseware.refusals import Invalid
from courseware.roles import Actor, require_administrator, require_role
from courseware.signals import became_student, seats_moved
from courseware.validation import validate

AUDITED = ("role", "name", "login", "student_id", "email", "lms_id", "dropped", "user_id", "section_id")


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
    if seat.section and seat.section.course_id != seat.course_id:
        raise Invalid("That section belongs to another course.")
    validate(seat)
    seat.save()
    if before and (before["section_id"], before["role"]) != (seat.section_id, seat.role):
        seats_moved.send(Enrollment, course=seat.course, seats=[seat.pk], now=now)
    if before and before["role"] != Role.STUDENT and not seat.is_staff:
        became_student.send(Enrollment, seat=seat)
    changes = {field: getattr(seat, field) for field in AUDITED if not before or before[field] != getattr(seat, field)}
    if changes:
        audit.record(actor, "changed seat" if before else "enrolled", seat, course=seat.course, at=now, **changes)
    return seat


def claim(*, actor: User, seat: Enrollment, now: datetime) -> Enrollment:
    """Attach a held, waiting seat to someone who has shown that it is theirs."""
    seat.user = actor
    seat.times_claimed += 1
    validate(seat)
    seat.save()
    audit.record(actor, "claimed seat", seat, course=seat.course, at=now)
    return seat


@transaction.atomic
def limit_to_sections(*, actor: Actor, seat: Enrollment, sections: Collection[Section], now: datetime) -> None:
    require_role(actor, seat.course, Role.INSTRUCTOR)
    if any(section.course_id != seat.course_id for section in sections):
        raise Invalid("That section belongs to another course.")
    if sections and seat.role != Role.TA:
        raise Invalid("Only a teaching assistant can be limited to sections.")
    seat.assists.set(sections)
    audit.record(actor, "limited to sections", seat, course=seat.course, at=now, sections=list(map(str, sections)))


@transaction.atomic
def save_section(*, actor: Actor, section: Section, now: datetime) -> Section:
    require_role(actor, section.course, Role.INSTRUCTOR)
    validate(section)
    section.save()
    audit.record(actor, "saved section", section, course=section.course, at=now)
    return section


@transaction.atomic
def merge_seats(*, actor: Actor, seats: Sequence[Enrollment], now: datetime) -> Enrollment:
    """Give someone who joined by code the details of their roster entry, which was still waiting for them."""
    joined = [seat for seat in seats if seat.user_id and seat.joined_by_code]
    waiting = [seat for seat in seats if not seat.times_claimed and not seat.is_staff]
    if (len(seats), len(joined), len(waiting)) != (2, 1, 1) or joined[0].course_id != waiting[0].course_id:
        raise Invalid("Tick two seats of one course: one that joined by code, and a student’s that was never claimed.")
    seat, entry = joined[0], waiting[0]
    require_role(actor, seat.course, Role.INSTRUCTOR)
    for field in ("name", "family_name", "login", "student_id", "email", "lms_id", "section"):
        setattr(seat, field, getattr(entry, field))
    AuditEntry.objects.filter(course=seat.course, about_seat=entry.pk).update(about_seat=seat.pk)
    try:
        entry.delete()
    except ProtectedError:
        raise Invalid(f"{entry} already has a grade, a lock or an extension, which a merge would lose.") from None
    seat.joined_by_code = False
    return save_seat(actor=actor, seat=seat, now=now)


def _teaches(seat: Enrollment) -> bool:
    return seat.role == Role.INSTRUCTOR and not seat.dropped and seat.user_id is not None
