from datetime import datetime

from django.db import transaction

from courseware import audit
from courseware.models import Enrollment, Role
from courseware.refusals import Invalid
from courseware.roles import Actor, require_role
from labs import access, attempts
from labs.models import Lab, Lock
from labs.signals import lab_closed


@transaction.atomic
def lock_lab(*, actor: Actor, lab: Lab, seat: Enrollment | None = None, reason: str = "", now: datetime) -> Lock:
    """Close a lab for one student or, with no seat, for the class. Locking again only changes the reason."""
    require_role(actor, lab.course, Role.INSTRUCTOR)
    if seat and (seat.course_id != lab.course_id or seat.is_staff):
        raise Invalid(f"{seat} is not a student in {lab.course}.")
    held = attempts.hold_class(lab, seat)
    before = list(lab.locks.all())
    lock = lab.locks.filter(seat=seat).first() or Lock(lab=lab, seat=seat, locked_at=now)
    if lock.pk and lock.reason == reason:
        return lock
    audit.record(actor, "changed lock" if lock.pk else "locked", lock, course=lab.course, at=now, reason=reason)
    lock.reason = reason
    lock.save()
    closed = [
        attempt
        for attempt in held
        if access.decide(attempt.seat, before).is_open and not access.decide(attempt.seat, [*before, lock]).is_open
    ]
    lab_closed.send(Lock, lab=lab, attempts=closed, now=now)
    return lock


@transaction.atomic
def unlock_lab(*, actor: Actor, lab: Lab, seat: Enrollment | None = None, now: datetime) -> None:
    """Remove that one lock. Unlocking the class leaves the locks on single students."""
    require_role(actor, lab.course, Role.INSTRUCTOR)
    attempts.hold_lab(lab)
    if lock := lab.locks.filter(seat=seat).first():
        audit.record(actor, "unlocked", lock, course=lab.course, at=now)
        lock.delete()
