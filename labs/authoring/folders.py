"""Labs as files: one by itself, or a folder of them with their data and images."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from django.db import transaction

from courseware.models import Course
from courseware.refusals import Invalid
from labs.authoring.drafting import note_published
from labs.contents import Content
from labs.format.check import verified
from labs.format.files import lab_files, naming
from labs.format.parser import parse, read_file
from labs.format.sources import Sources
from labs.models import Lab
from labs.versions import check_slug, publish_checked


def load(*, course: Course, path: Path, now: datetime) -> list[tuple[Lab, bool]]:
    """Publish them all or none, and say which changed. One that has not changed is not checked again."""
    read, faults = {}, list[str]()
    for slug, file in lab_files(path).items():
        with naming(file, faults):
            check_slug(slug)
            lab = course.labs.filter(slug=slug).select_related("version").first()
            live = Content.of(lab.live_version) if lab else Content("")
            # Datasets that were bound in admin stay bound.
            bound = replace(live, tables={name: live.tables[name] for name in live.bindings}).sources.tables
            document = parse(read_file(file), Sources(bound, file.parent))
            is_live = lab and lab.live_version.digest == document.digest
            read[slug] = document if is_live else verified(document), live.bindings
    if faults:
        raise Invalid("\n".join(faults))
    with transaction.atomic():
        loaded = [
            publish_checked(actor=None, course=course, slug=slug, document=document, bindings=bindings, now=now)
            for slug, (document, bindings) in read.items()
        ]
        for lab in (lab for lab, is_changed in loaded if is_changed):
            note_published(lab.live_version, is_from_draft=False)
    return loaded
