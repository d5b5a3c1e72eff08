"""Publishing from a form, which must not replace a lab or a version that its author has not seen."""

from datetime import datetime

from django.db import transaction

from courseware.models import Course, User
from courseware.refusals import Conflict
from labs.format.document import Document
from labs.models import Lab, LabVersion
from labs.versions import publish_checked, take_turn


class Overtaken(Conflict):
    def __init__(self, base: LabVersion, live: LabVersion) -> None:
        who = live.published_by or "A command"
        when = live.lab.course.local_time(live.published_at)
        super().__init__(f"{who} published version {live.number} on {when}, after you opened this page.")
        self.base, self.live = base, live


@transaction.atomic
def add_lab(*, actor: User, course: Course, slug: str, document: Document, now: datetime) -> Lab:
    take_turn(course)
    if course.labs.filter(slug=slug).exists():
        raise Conflict("This course already has a lab with that slug.")
    return publish_checked(actor=actor, course=course, slug=slug, document=document, now=now)[0]


@transaction.atomic
def edit_lab(*, actor: User, base: LabVersion, document: Document, now: datetime) -> tuple[Lab, bool]:
    """Publish an edit of `base`. Also says whether that made a version."""
    take_turn(base.lab.course)
    lab = Lab.objects.select_related("course", "version").get(pk=base.lab_id)
    if document.source in (base.source, lab.live_version.source):
        return lab, False
    if lab.live_version != base:
        raise Overtaken(base, lab.live_version)
    return publish_checked(actor=actor, course=lab.course, slug=lab.slug, document=document, now=now)
