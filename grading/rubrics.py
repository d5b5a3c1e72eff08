"""A question's rubric, which all its markers share. A mark keeps the words that it was given, whatever changes here."""

from datetime import datetime
from decimal import Decimal

from django.db import transaction

from courseware import audit
from courseware.refusals import Invalid
from courseware.roles import STAFF, Actor, require_role
from labs.models import Lab

MAX_ITEMS = 50


@transaction.atomic
def add_item(*, actor: Actor, lab: Lab, block: str, words: str, points: Decimal | None, now: datetime) -> None:
    require_role(actor, lab.course, *STAFF)
    if not words:
        raise Invalid("Give the new item its words.")
    if lab.rubric.filter(block=block).count() >= MAX_ITEMS:
        raise Invalid(f"A rubric has at most {MAX_ITEMS} items.")
    if lab.rubric.get_or_create(block=block, words=words, points=points)[1]:
        audit.record(
            actor, "added to rubric", lab, course=lab.course, at=now, block=block, words=words, points=str(points)
        )


@transaction.atomic
def remove_item(*, actor: Actor, lab: Lab, pk: int, now: datetime) -> None:
    require_role(actor, lab.course, *STAFF)
    for item in lab.rubric.filter(pk=pk):
        audit.record(actor, "removed from rubric", lab, course=lab.course, at=now, block=item.block, words=item.words)
        item.delete()
