"""The labs that come with Baserate, in labs/library/. `order.txt` lists them as a course would take them."""

from collections.abc import Collection
from datetime import datetime
from functools import cache

from django.db import transaction

from courseware.models import Course
from courseware.refusals import Conflict
from courseware.roles import Actor
from labs.contents import LIBRARY
from labs.format.document import Document
from labs.format.files import lab_files
from labs.format.parser import parse, read_file
from labs.format.sources import Sources
from labs.models import Lab
from labs.schedules import set_dates
from labs.versions import publish_checked, take_turn


@cache
def labs() -> dict[str, Document]:
    """By slug. The tests run every check on them, so nobody waits for that here."""
    return {slug: parse(read_file(file), Sources(folder=LIBRARY)) for slug, file in lab_files(LIBRARY).items()}


def add_labs(
    *, actor: Actor, course: Course, slugs: Collection[str], opens_at: datetime | None = None, now: datetime
) -> list[Lab]:
    """Add them all, or none."""
    chosen = {slug: document for slug, document in labs().items() if slug in slugs}
    # Vetting a pool takes a moment, which must not hold up saves.
    for document in chosen.values():
        document.pool  # noqa: B018
    with transaction.atomic():
        take_turn(course)
        if taken := course.labs.filter(slug__in=chosen).first():
            raise Conflict(f"This course already has “{taken}”. Nothing was added.")
        added = [
            publish_checked(actor=actor, course=course, slug=slug, document=document, now=now)[0]
            for slug, document in chosen.items()
        ]
        for lab in added if opens_at else ():
            set_dates(actor=actor, lab=lab, opens_at=opens_at, now=now)
    return added
