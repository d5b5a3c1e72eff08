"""Puts a bundle into a course, whole or not at all. Checking its labs takes a while, so admin makes these errands."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

from django.db import transaction

from analytics import datasets
from analytics.jobs.errands import Progress
from courseware import audit
from courseware.models import Course, Enrollment, Role
from courseware.refusals import Conflict, Invalid
from courseware.roles import Actor, require_administrator, require_role
from courseware.validation import validate
from grading.bundles.gathering import Bundle, bundle_of
from grading.bundles.manifest import LabEntry, Writing
from grading.models import RubricItem
from labs.access import TIMES
from labs.authoring import uploads
from labs.format.check import verified
from labs.format.document import Document
from labs.format.parser import parse
from labs.format.sources import Sources
from labs.models import Lab
from labs.problems import BrokenLab
from labs.schedules import set_dates, set_grading
from labs.versions import publish_checked, set_variants, take_turn

MAX_DAYS = 3_660


def copy_course(
    *, actor: Actor, course: Course, slug: str, title: str, days: int, progress: Progress, now: datetime
) -> Course:
    """With its instructors. Its labs were checked when they were published."""
    require_role(actor, course, Role.INSTRUCTOR)
    bundle = bundle_of(course)
    copy = course_like(bundle, slug, title)
    documents = _read(bundle, progress, lambda document, progress: document)
    with transaction.atomic():
        _create(actor, copy, now)
        for seat in course.seats.filter(role=Role.INSTRUCTOR, dropped=False).exclude(user=None):
            own = {name: getattr(seat, name) for name in ("user", "role", "name", "family_name", "login", "email")}
            Enrollment.objects.create(course=copy, times_claimed=1, **own)
        _install(actor, copy, bundle, documents, days, now)
    return copy


def import_bundle(
    *, actor: Actor, course: Course, bundle: Bundle, days: int, progress: Progress, now: datetime
) -> None:
    """Into a course that has none of its labs, or one from `course_like`, which is made only if all goes well."""
    if course.pk:
        require_role(actor, course, Role.INSTRUCTOR)
        _require_free(course, bundle)
    else:
        require_administrator(actor)
    documents = _read(bundle, progress, verified)
    with transaction.atomic():
        if not course.pk:
            _create(actor, course, now)
        _install(actor, course, bundle, documents, days, now)


def course_like(bundle: Bundle, slug: str, title: str = "") -> Course:
    """Not stored yet."""
    same = bundle.manifest.model_dump(include={"summary", "time_zone", "tas_extend"})
    validate(course := Course(slug=slug, title=title or bundle.manifest.title, **same))
    return course


def _create(actor: Actor, course: Course, now: datetime) -> None:
    validate(course)
    course.save()
    audit.record(actor, "created course", course, course=course, at=now, slug=course.slug, time_zone=course.time_zone)


def _read(bundle: Bundle, progress: Progress, check: Callable[[Document, Progress], Document]) -> dict[str, Document]:
    documents, entries = {}, bundle.manifest.labs

    def report(done: int, share: float) -> None:
        progress((done + share) / len(entries))

    for done, entry in enumerate(entries):
        report(done, 0)
        tables = {name: bundle.tables[digest] for name, digest in entry.tables.items()}
        sources = Sources(
            tables, attachments={name: bundle.attachments[digest] for name, digest in entry.attachments.items()}
        )
        try:
            documents[entry.slug] = check(parse(bundle.labs[entry.slug], sources), partial(report, done))
        except BrokenLab as broken:
            raise Invalid(broken.report(f"labs/{entry.slug}.md")) from None
        # Vetting a pool takes a moment, which must not hold up saves.
        documents[entry.slug].pool  # noqa: B018
    return documents


def _require_free(course: Course, bundle: Bundle) -> None:
    slugs = [*bundle.labs, *bundle.drafts]
    if taken := course.labs.filter(slug__in=slugs).first() or course.drafts.filter(slug__in=slugs).first():
        raise Conflict(f"This course already has the lab {taken.slug!r}. Nothing was imported.")


def _install(
    actor: Actor, course: Course, bundle: Bundle, documents: dict[str, Document], days: int, now: datetime
) -> None:
    if abs(days) > MAX_DAYS:
        raise Invalid(f"Dates can move by at most {MAX_DAYS:,} days.")
    take_turn(course)
    _require_free(course, bundle)
    for name in bundle.manifest.sections:
        course.sections.get_or_create(name__iexact=name, defaults={"name": name})
    for name, digest in bundle.manifest.datasets.items():
        if not course.datasets.filter(name=name, stored=digest).exists():
            uploads.add(actor=actor, course=course, name=name, table=bundle.tables[digest], now=now)
    for entry in bundle.manifest.labs:
        bindings = entry.model_dump()["bindings"]
        lab, _ = publish_checked(
            actor=actor, course=course, slug=entry.slug, document=documents[entry.slug], bindings=bindings, now=now
        )
        _set_up(actor, lab, entry, timedelta(days), now)
    for draft in {draft.slug: draft for draft in bundle.manifest.drafts}.values():
        _add_draft(actor, course, draft, bundle, now)
    audit.record(actor, "added content", course, course=course, at=now, labs=list(documents), days=days)


def _set_up(actor: Actor, lab: Lab, entry: LabEntry, shift: timedelta, now: datetime) -> None:
    set_grading(actor=actor, lab=lab, settings=entry.settings.model_dump(), now=now)
    if not entry.settings.uses_variants:
        set_variants(actor=actor, lab=lab, in_use=False, now=now)
    RubricItem.objects.bulk_create(RubricItem(lab=lab, **item.model_dump()) for item in entry.rubric)
    # The class's last: alone, a section's dates are always in order.
    for dates in sorted(entry.dates, key=lambda dates: dates.section is None):
        section = lab.course.sections.filter(name__iexact=dates.section).first() if dates.section else None
        if dates.section and not section:
            raise Invalid(f"The lab {lab.slug!r} has dates for {dates.section!r}, which is not a section.")
        clocks = {name: clock for name in TIMES if (clock := getattr(dates, name))}
        times = {
            name: (clock + shift).replace(tzinfo=lab.course.zone).astimezone(UTC) for name, clock in clocks.items()
        }
        set_dates(actor=actor, lab=lab, section=section, now=now, **times)


def _add_draft(actor: Actor, course: Course, draft: Writing, bundle: Bundle, now: datetime) -> None:
    attachments = {name: bundle.attachments[digest] for name, digest in draft.attachments.items()}
    for file in attachments.values():
        datasets.store(file.data, now, file.stored_as)
    lab = course.labs.filter(slug=draft.slug).first()
    course.drafts.create(
        slug=draft.slug,
        base=lab.version if lab else None,
        source=bundle.drafts[draft.slug],
        attachments={name: file.listed for name, file in attachments.items()},
        saved_by=actor,
        saved_at=now,
    )
