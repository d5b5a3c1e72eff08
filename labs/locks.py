from datetime import datetime

from django.db.models import Q

from courseware import audit
from courseware.models import Enrollment, Role, Section
from courseware.refusals import Invalid
from courseware.roles import Actor, require_role
from labs.models import Extension, Lab, Lock
from labs.settling import changing_rules

NAMED = 30


def lock_lab(
    *,
    actor: Actor,
    lab: Lab,
    seat: Enrollment | None = None,
    section: Section | None = None,
    reason: str = "",
    now: datetime,
) -> Lock:
    """Close a lab for one student, a section or the class. Locking again only changes the reason."""
    require_role(actor, lab.course, Role.INSTRUCTOR)
    check_scope(lab, seat, section)
    with changing_rules(lab, [seat.pk] if seat else None, now, moves_dates=False):
        lock = lab.locks.filter(seat=seat, section=section).first() or Lock(
            lab=lab, seat=seat, section=section, made_at=now
        )
        if not lock.pk or lock.reason != reason:
            audit.record(actor, "changed lock" if lock.pk else "locked", lock, course=lab.course, at=now, reason=reason)
            lock.reason = reason
            lock.save()
    return lock


def unlock_lab(
    *, actor: Actor, lab: Lab, seat: Enrollment | None = None, section: Section | None = None, now: datetime
) -> None:
    """Remove that one lock. Unlocking the class leaves the locks on sections and single students."""
    require_role(actor, lab.course, Role.INSTRUCTOR)
    with changing_rules(lab, [seat.pk] if seat else None, now, moves_dates=False):
        if lock := lab.locks.filter(seat=seat, section=section).first():
            audit.record(actor, "unlocked", lock, course=lab.course, at=now)
            lock.delete()


def check_scope(lab: Lab, seat: Enrollment | None, section: Section | None) -> None:
    if seat and section:
        raise Invalid("Choose a section or a student, not both.")
    if seat and (seat.course_id != lab.course_id or seat.is_staff):
        raise Invalid(f"{seat} is not a student in {lab.course}.")
    if section and section.course_id != lab.course_id:
        raise Invalid(f"{section} is not a section of {lab.course}.")


def extensions_outlasting(lab: Lab, section: Section | None, now: datetime) -> str:
    """A sentence on who can still work after a lock, or nothing."""
    running = Extension.objects.filter(Q(due_at__gte=now) | Q(closes_at__gte=now), lab=lab, seat__dropped=False)
    names = list((running.filter(seat__section=section) if section else running).values_list("seat__name", flat=True))
    more = f", and {len(names) - NAMED} more" * (len(names) > NAMED)
    return f"Extensions keep “{lab}” open for: {'; '.join(sorted(names)[:NAMED])}{more}." if names else ""
