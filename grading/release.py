"""Releasing a lab's scores and keys. They reach each student only once the lab has closed for them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from courseware import audit
from courseware.batches import batches
from courseware.refusals import Forbidden
from courseware.roles import STAFF, Actor, require_role, sections_limiting
from grading.models import Submission
from grading.submissions import keys_within_reach
from labs.attempts import hold_class, hold_lab, works_of
from labs.models import Attempt, Lab


@transaction.atomic
def release_scores(*, actor: Actor, lab: Lab, now: datetime) -> None:
    _require_whole_class(actor, lab)
    attempts = hold_class(lab)
    if not lab.released_at:
        lab.released_at = now
        lab.save(update_fields=["released_at"])
        audit.record(actor, "released scores", lab, course=lab.course, at=now)
        closed = [attempt for attempt in attempts if attempt.closed_at]
        # One that the clock has yet to close gets its keys then, after its draft is handed in.
        for batch in batches(closed):
            show_keys(batch, now)


@transaction.atomic
def withhold_scores(*, actor: Actor, lab: Lab, now: datetime) -> None:
    """Hide scores and keys again. An answer whose key was shown stays final."""
    _require_whole_class(actor, lab)
    hold_lab(lab)
    if lab.released_at:
        lab.released_at = None
        lab.save(update_fields=["released_at"])
        lab.attempts.update(released_at=None)
        audit.record(actor, "withheld scores", lab, course=lab.course, at=now)


def show_keys(closed: Sequence[Attempt], now: datetime) -> None:
    """Note which keys these held attempts can now see, which makes those answers final."""
    submitted = set(Submission.objects.filter(attempt__in=closed).values_list("attempt_id", flat=True))
    closed = [attempt for attempt in closed if attempt.pk in submitted]
    works, by_keys = works_of(closed), defaultdict(list)
    for attempt in closed:
        by_keys[tuple(sorted({*attempt.keys_shown, *keys_within_reach(works[attempt.pk])}))].append(attempt.pk)
    for keys, ids in by_keys.items():
        Attempt.objects.filter(pk__in=ids).update(keys_shown=list(keys), released_at=now)


def _require_whole_class(actor: Actor, lab: Lab) -> None:
    require_role(actor, lab.course, *STAFF)
    if sections_limiting(actor, lab.course):
        raise Forbidden("A release reaches the whole class, and you are limited to some sections.")
