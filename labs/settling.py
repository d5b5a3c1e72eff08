"""Acts on a lab's closing for each seat, exactly once, whether a person or the clock closed it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.db.models import F, Q

from courseware.batches import batches
from courseware.models import Course
from labs import access
from labs.attempts import hold_class
from labs.models import Attempt, Lab, Rule
from labs.signals import lab_closed, terms_changed


@contextmanager
def changing_rules(lab: Lab, seats: Collection[int] | None, now: datetime, *, moves_dates: bool) -> Iterator[None]:
    """Wraps a change to the rules of the class, or of some seats, in one transaction with all that follows from it."""
    with transaction.atomic():
        held = hold_class(lab, seats)
        # A closing time may have passed in the seconds since the clock last looked.
        _settle(lab, held, now)
        yield
        _settle(lab, held, now)
        if moves_dates:
            # The clock may have got ahead while this waited its turn, and would then miss a time in between.
            Lab.objects.filter(pk=lab.pk, settled_at__gt=now).update(settled_at=now)
            terms_changed.send(Rule, lab=lab, attempts=held)


def close_overdue(*, now: datetime) -> None:
    passed = Q()
    for name in ("due_at", "closes_at"):
        passed |= Q(**{f"{name}__lt": now, f"{name}__gte": F("lab__settled_at")})
    for lab in Lab.objects.filter(pk__in=Rule.objects.filter(passed).values("lab")).select_related("course"):
        with transaction.atomic():
            _settle(lab, hold_class(lab), now)
            Lab.objects.filter(pk=lab.pk).update(settled_at=now)


def follow_seats(*, course: Course, seats: Collection[int], now: datetime) -> None:
    """Students who change section come under its rules."""
    for lab in course.labs.filter(pk__in=Rule.objects.values("lab")):
        held = hold_class(lab, seats)
        _settle(lab, held, now)
        terms_changed.send(Rule, lab=lab, attempts=held)


def _settle(lab: Lab, held: list[Attempt], now: datetime) -> None:
    rules_of, closed, reopened = access.rules_by_seat(lab), list[Attempt](), list[Attempt]()
    for attempt in held:
        moment = max(now, attempt.closed_at or now)
        is_closed = bool(access.decide(attempt.seat, lab, rules_of(attempt.seat), moment).closed_because)
        if is_closed != bool(attempt.closed_at):
            attempt.closed_at = now if is_closed else None
            (closed if is_closed else reopened).append(attempt)
    for batch in batches(reopened):
        Attempt.objects.filter(pk__in=[attempt.pk for attempt in batch]).update(closed_at=None)
    for batch in batches(closed):
        lab_closed.send(Rule, lab=lab, attempts=batch, now=now)
        Attempt.objects.filter(pk__in=[attempt.pk for attempt in batch]).update(
            closed_at=now, times_closed=F("times_closed") + 1
        )
