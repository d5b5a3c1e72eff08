"""Releasing a lab's scores and keys. They reach each student only once the lab has closed for them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from courseware import audit
from courseware.batches import batches
from courseware.refusals import Forbidden
from courseware.roles import STAFF, Actor, require_role, sections_limiting
from grading.models import Grade
from grading.submissions import keys_within_reach
from labs.attempts import hold_class, hold_lab, works_of
from labs.models import Attempt, Lab, LabVersion
from labs.replaying import replayed
from labs.versions import document_of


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
    by_keys = defaultdict(list)
    for id, keys in _keys_of(closed).items():
        by_keys[tuple(sorted(keys))].append(id)
    for shown, ids in by_keys.items():
        Attempt.objects.filter(pk__in=ids).update(keys_shown=list(shown), released_at=now)


def follow_regrade(regraded: Sequence[Attempt], now: datetime) -> None:
    """A regrade can bring keys that the student's own version lacks. No score shows while they could use it."""
    show_keys([attempt for attempt in regraded if attempt.is_released and attempt.closed_at], now)
    keys = _keys_of(reopened := [attempt for attempt in regraded if attempt.is_released and not attempt.closed_at])
    Attempt.objects.filter(pk__in=[a.pk for a in reopened if keys[a.pk] != set(a.keys_shown)]).update(released_at=None)


def _keys_of(attempts: Sequence[Attempt]) -> dict[int, set[str]]:
    """For each attempt that was handed in: those shown so far, and those within reach in any version that scored it."""
    events = Grade.objects.filter(submission__attempt__in=attempts).order_by()
    scored_by = set(events.values_list("submission__attempt", "version"))
    handed_in = {id for id, _ in scored_by}
    own = {attempt.pk: attempt for attempt in attempts if attempt.pk in handed_in}
    later = {(id, version) for id, version in scored_by if version != own[id].version_id}
    works, versions = works_of(list(own.values())), LabVersion.objects.defer("source").in_bulk({v for _, v in later})
    keys = {id: {*attempt.keys_shown, *keys_within_reach(works[id])} for id, attempt in own.items()}
    for id, version in later:
        keys[id].update(keys_within_reach(replayed(works[id], document_of(versions[version]))))
    return keys


def _require_whole_class(actor: Actor, lab: Lab) -> None:
    require_role(actor, lab.course, *STAFF)
    if sections_limiting(actor, lab.course):
        raise Forbidden("A release reaches the whole class, and you are limited to some sections.")
