from datetime import datetime
from typing import Any

from courseware.models import AuditEntry, Course
from courseware.roles import Actor


def record(actor: Actor, action: str, subject: object, *, course: Course | None, at: datetime, **details: Any) -> None:
    """Note a change. Call it inside the transaction that makes the change."""
    AuditEntry.objects.create(course=course, actor=actor, action=action, subject=str(subject), details=details, at=at)
