"""Publishing a lab's text, and reading a published version back."""

from collections.abc import Mapping
from datetime import datetime
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from django.db import transaction
from django.db.models import QuerySet

from analytics import datasets
from courseware import audit
from courseware.models import Course, Role
from courseware.refusals import Final, Invalid
from courseware.roles import Actor, require_role
from courseware.validation import validate
from labs.contents import Content
from labs.format.check import checked
from labs.format.document import Document
from labs.format.parser import parse
from labs.format.sources import NO_SOURCES, Sources
from labs.models import HintLadder, HintRung, Lab, LabVersion

# A lab's slug heads its column in an export, beside these.
RESERVED_SLUGS = ("name", "login", "student_id", "email")


def document_of(version: LabVersion) -> Document:
    """Callers defer `source`, which is then read only the first time that a process meets the version."""
    return _previewed(version) if version.is_preview else _published(version)


def _read(version: LabVersion) -> Document:
    return parse(version.source, Content.of(version).sources)


# Apart, so that an author's typing never pushes a class's labs out.
_published = cached(LRUCache(maxsize=200), key=lambda version: version.digest, lock=Lock())(_read)
_previewed = cached(LRUCache(maxsize=6), key=lambda version: version.digest, lock=Lock())(_read)


def document_with(digest: str) -> Document:
    return document_of(LabVersion.objects.filter(digest=digest, is_preview=False).defer("source")[0])


@cached(LRUCache(maxsize=200), key=lambda document, digests: (document.digest, digests), lock=Lock())
def on_earlier_data(document: Document, digests: tuple[str, ...]) -> Document:
    """For an attempt that has been on these versions."""
    return document.on_data_of(*map(document_with, digests))


def publish(
    *, actor: Actor, course: Course, slug: str, source: str, sources: Sources = NO_SOURCES, now: datetime
) -> tuple[Lab, bool]:
    """Check a lab's text and make it the live version. Also says whether anything changed.

    A new lab is open at once. Students who have started stay on the version that they started.
    """
    return publish_checked(actor=actor, course=course, slug=slug, document=checked(source, sources), now=now)


@transaction.atomic
def publish_checked(
    *,
    actor: Actor,
    course: Course,
    slug: str,
    document: Document,
    bindings: Mapping[str, Any] | None = None,
    now: datetime,
) -> tuple[Lab, bool]:
    """The second half of `publish`. Checking can take seconds, and inside a transaction it would hold up saves."""
    require_role(actor, course, Role.INSTRUCTOR)
    check_slug(slug)
    take_turn(course)
    lab = course.labs.filter(slug=slug).first() or _new_lab(course, slug, document)
    if lab.version and lab.version.digest == document.digest:
        return lab, False
    version = add_version(lab, document, actor=actor, bindings=bindings or {}, seeds=document.pool, now=now)
    audit.record(actor, "published", lab, course=course, at=now, version=version.number)
    return lab, True


def add_version(
    lab: Lab, document: Document, *, actor: Actor, bindings: Mapping[str, Any], seeds: list[int], now: datetime
) -> LabVersion:
    """Store a text and point the lab at it."""
    for file in document.attachments.values():
        if file.data:
            datasets.store(file.data, now, file.stored_as)
    lab.title = document.front.title
    lab.version = version = LabVersion.objects.create(
        lab=lab,
        number=lab.version.number + 1 if lab.version else 1,
        source=document.source,
        digest=document.digest,
        tables={name: datasets.store(packed, now, "table") for name, packed in document.supplied.items()},
        attachments={name: file.listed for name, file in document.attachments.items()},
        bindings={name: binding for name, binding in bindings.items() if name in document.supplied},
        is_preview=bool(lab.preview_of),
        seeds=seeds,
        max_score=document.max_score,
        published_by=actor,
        published_at=now,
    )
    _store_ladders(version, document)
    lab.save(update_fields=["title", "version"])
    return version


def take_turn(course: Course) -> None:
    """Publishers in one course go one at a time, so that version numbers and positions stay distinct."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)


@transaction.atomic
def move_lab(*, actor: Actor, lab: Lab, position: int, now: datetime) -> None:
    require_role(actor, lab.course, Role.INSTRUCTOR)
    lab.position = position
    lab.save(update_fields=["position"])
    audit.record(actor, "moved lab", lab, course=lab.course, at=now, position=position)


@transaction.atomic
def set_variants(*, actor: Actor, lab: Lab, in_use: bool, now: datetime) -> None:
    require_role(actor, lab.course, Role.INSTRUCTOR)
    lab.uses_variants = in_use
    lab.save(update_fields=["uses_variants"])
    audit.record(actor, "turned variants on" if in_use else "turned variants off", lab, course=lab.course, at=now)


@transaction.atomic
def remove_lab(*, actor: Actor, lab: Lab, now: datetime) -> None:
    """Take away a lab that was added by mistake."""
    require_role(actor, lab.course, Role.INSTRUCTOR)
    # Holding the rows makes a first save that is on its way finish first, or find no lab.
    list(Lab.objects.select_for_update().filter(pk=lab.pk))
    list(lab.attempts.select_for_update())
    if holds_work(lab):
        raise Final(f"Students have worked on “{lab}”, so it cannot be removed. Lock it instead.")
    audit.record(actor, "removed lab", lab, course=lab.course, at=now, slug=lab.slug)
    lab.course.drafts.filter(slug=lab.slug).delete()
    erase(lab)


def erase(lab: Lab) -> None:
    Lab.with_previews.filter(pk=lab.pk).update(version=None, regraded_to=None)
    lab.attempts.all().delete()
    lab.rules.all().delete()
    erase_versions(lab.versions.all())
    lab.delete()


def erase_versions(versions: QuerySet[LabVersion]) -> None:
    HintRung.objects.filter(ladder__version__in=versions).delete()
    HintLadder.objects.filter(version__in=versions).delete()
    versions.delete()


def holds_work(lab: Lab) -> bool:
    # A grade belongs to a higher app, so it is asked after by name.
    return lab.started.exists() or lab.attempts.filter(is_trial=False, result__isnull=False).exists()


def check_slug(slug: str) -> None:
    if slug.lower() in RESERVED_SLUGS:
        raise Invalid(f"A lab cannot be called {slug!r}, which is a column in exported grades.")
    validate(Lab(slug=slug), exclude=("course", "title", "version", "regraded_to", "released_at"))


def _new_lab(course: Course, slug: str, document: Document) -> Lab:
    last = course.labs.last()
    return course.labs.create(slug=slug, title=document.front.title, position=last.position + 1 if last else 1)


def _store_ladders(version: LabVersion, document: Document) -> None:
    for question in document.questions.values():
        if question.hints:
            ladder = HintLadder.objects.create(version=version, block=question.id, counts=question.counted)
            HintRung.objects.bulk_create(
                HintRung(ladder=ladder, number=n, after=r.after, title=r.title, text=r.say.source, price=r.price)
                for n, r in enumerate(question.hints.rungs, 1)
            )
