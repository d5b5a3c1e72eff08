"""Reads a course's content. Nothing here is about a student."""

from dataclasses import dataclass, replace
from typing import Any

from analytics import datasets
from courseware.local_times import on_the_clock
from courseware.models import Course
from grading.bundles.manifest import Dates, Item, LabEntry, Manifest, Settings, Writing
from labs.access import TIMES
from labs.authoring.drafting import Manuscript
from labs.contents import stored_table
from labs.format.attachments import Attachment
from labs.formulas.values import Table
from labs.models import Lab, Schedule


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    labs: dict[str, str]
    """Texts by slug, as are the drafts."""
    drafts: dict[str, str]
    tables: dict[str, Table]
    """By the manifest's digests, as are the attachments."""
    attachments: dict[str, Attachment]


def bundle_of(course: Course) -> Bundle:
    labs, drafts = list(course.labs.select_related("version")), list(course.drafts.order_by("slug"))
    shown = {draft.slug: Manuscript.get(None, course, draft.slug).attachments for draft in drafts}
    manifest = Manifest(
        format=1,
        **{name: getattr(course, name) for name in ("title", "summary", "time_zone", "tas_extend")},
        sections=list(course.sections.values_list("name", flat=True)),
        datasets=dict(course.datasets.values_list("name", "stored")),
        labs=list(map(_entry, labs)),
        drafts=[Writing(slug=slug, attachments=_digests(attachments)) for slug, attachments in shown.items()],
    )
    listed = [
        one
        for attachments in [*shown.values(), *(lab.live_version.attachments for lab in labs)]
        for one in attachments.values()
    ]
    return Bundle(
        manifest,
        {lab.slug: lab.live_version.source for lab in labs},
        {draft.slug: draft.source for draft in drafts},
        {digest: stored_table(digest) for digest in manifest.tables},
        {one[0]: replace(Attachment(*one), data=datasets.read(one[0])) for one in listed},
    )


def _entry(lab: Lab) -> LabEntry:
    return LabEntry(
        slug=lab.slug,
        attachments=_digests(lab.live_version.attachments),
        tables=lab.live_version.tables,
        bindings=lab.live_version.bindings,
        settings=Settings.model_validate(lab, from_attributes=True),
        dates=sorted(map(_dates, Schedule.objects.filter(lab=lab)), key=lambda dates: dates.section or ""),
        rubric=[Item.model_validate(item, from_attributes=True) for item in lab.rubric.all()],
    )


def _dates(schedule: Schedule) -> Dates:
    times = {name: on_the_clock(getattr(schedule, name), schedule.lab.course) for name in TIMES}
    return Dates(section=schedule.section.name if schedule.section else None, **times)


def _digests(attachments: dict[str, list[Any]]) -> dict[str, str]:
    return {name: one[0] for name, one in attachments.items()}
