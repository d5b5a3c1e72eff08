"""Releasing a lab's scores and keys. They reach each student only once the lab has closed for them."""

from collections import defaultdict
from datetime import datetime

from django.db import transaction

from courseware import audit
from courseware.roles import STAFF, Actor, require_role
from grading.models import Submission
from grading.submissions import keys_within_reach
from labs import access
from labs.attempts import hold_class, hold_lab, works_of
from labs.models import Attempt, Lab


@transaction.atomic
def release_scores(*, actor: Actor, lab: Lab, now: datetime) -> None:
    require_role(actor, lab.course, *STAFF)
    attempts = hold_class(lab)
    if not lab.released_at:
        lab.released_at = now
        lab.save(update_fields=["released_at"])
        audit.record(actor, "released scores", lab, course=lab.course, at=now)
        locks = list(lab.locks.all())
        show_keys([attempt for attempt in attempts if not access.decide(attempt.seat, locks).is_open], now)


@transaction.atomic
def withhold_scores(*, actor: Actor, lab: Lab, now: datetime) -> None:
    """Hide scores and keys again. An answer whose key was shown stays final."""
    require_role(actor, lab.course, *STAFF)
    hold_lab(lab)
    if lab.released_at:
        lab.released_at = None
        lab.save(update_fields=["released_at"])
        lab.attempts.update(released_at=None)
        audit.record(actor, "withheld scores", lab, course=lab.course, at=now)


def show_keys(closed: list[Attempt], now: datetime) -> None:
    """Note which keys these held attempts can now see, which makes those answers final."""
    submitted = set(Submission.objects.filter(attempt__in=closed).values_list("attempt_id", flat=True))
    closed = [attempt for attempt in closed if attempt.pk in submitted]
    works, by_keys = works_of(closed), defaultdict(list)
    for attempt in closed:
        by_keys[keys_within_reach(works[attempt.pk])].append(attempt.pk)
    for keys, ids in by_keys.items():
        Attempt.objects.filter(pk__in=ids).update(keys_shown=list(keys), released_at=now)
