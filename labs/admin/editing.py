"""Publishing from a form, which must not replace a lab or a version that its author has not seen."""

from datetime import datetime

from django.db import transaction

from courseware.models import Course, User
from courseware.refusals import Conflict
from labs.format.parser import normalise
from labs.models import Lab, LabVersion
from labs.versions import publish


class Overtaken(Conflict):
    def __init__(self, base: LabVersion, live: LabVersion) -> None:
        who = live.published_by or "A command"
        when = live.lab.course.local_time(live.published_at)
        super().__init__(f"{who} published version {live.number} on {when}, after you opened this page.")
        self.base, self.live = base, live


@transaction.atomic
def add_lab(*, actor: User, course: Course, slug: str, source: str, now: datetime) -> Lab:
    _take_turn(course)
    if course.labs.filter(slug=slug).exists():
        raise Conflict("This course already has a lab with that slug.")
    return publish(actor=actor, course=course, slug=slug, source=source, now=now)[0]


@transaction.atomic
def edit_lab(*, actor: User, base: LabVersion, source: str, now: datetime) -> tuple[Lab, bool]:
    """Publish an edit of `base`. Also says whether that made a version."""
    _take_turn(base.lab.course)
    lab = Lab.objects.select_related("course", "version").get(pk=base.lab_id)
    if normalise(source) in (base.source, lab.live_version.source):
        return lab, False
    if lab.live_version != base:
        raise Overtaken(base, lab.live_version)
    return publish(actor=actor, course=lab.course, slug=lab.slug, source=source, now=now)


def _take_turn(course: Course) -> None:
    """Hold the row that `publish` holds, so that nobody publishes between the look and the write."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)
