"""The one place that decides whether a seat may work on a lab now, and says why not."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from courseware.models import Enrollment
from courseware.refusals import Closed
from labs.models import Attempt, Lock


@dataclass(frozen=True)
class Access:
    is_open: bool
    reason: str = ""

    def require_open(self) -> None:
        if not self.is_open:
            raise Closed(self.reason)


def decide(seat: Enrollment, locks: Iterable[Lock]) -> Access:
    """Given one lab's locks. Staff pass a lock on the class, so that they can try a lab before students do."""
    by_seat = {lock.seat_id: lock for lock in locks}
    if lock := by_seat.get(seat.pk):
        return Access(False, f"Your instructor has locked this lab for you. {lock.reason}".strip())
    if (lock := by_seat.get(None)) and not seat.is_staff:
        return Access(False, f"Your instructor has locked this lab. {lock.reason}".strip())
    return Access(True)


def locks_on(seat: Enrollment) -> QuerySet[Lock]:
    return Lock.objects.filter(Q(seat=None) | Q(seat=seat))


def access_to(attempt: Attempt) -> Access:
    return decide(attempt.seat, locks_on(attempt.seat).filter(lab_id=attempt.lab_id))
