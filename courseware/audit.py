from collections.abc import Iterable
from datetime import datetime
from typing import Any

from courseware.models import AuditEntry, Course, Enrollment, User
from courseware.roles import Actor


def record(actor: Actor, action: str, subject: object, *, course: Course | None, at: datetime, **details: Any) -> None:
    """Note a change. Call it inside the transaction that makes the change."""
    AuditEntry.objects.create(
        course=course,
        actor=actor,
        action=action,
        subject=str(subject),
        details=details,
        about_seat=subject.pk if isinstance(subject, Enrollment) else getattr(subject, "seat_id", None),
        about_account=subject.pk if isinstance(subject, User) else None,
        at=at,
    )


def listed(seats: Iterable[Enrollment]) -> dict[str, str]:
    """For the detail `students`."""
    return {str(seat.pk): str(seat) for seat in seats}
