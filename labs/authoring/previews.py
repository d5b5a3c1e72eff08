"""An author's working preview. It is a hidden lab with one attempt, so it behaves exactly as a student's page will."""

import time
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db import transaction
from django.urls import reverse

from analytics.digests import digest_of
from courseware.models import Course, Enrollment
from labs import attempts, moving, replaying, versions
from labs.format import check
from labs.format.document import UNVARIED, Document
from labs.format.parser import collecting, parse
from labs.format.sources import Sources
from labs.models import Attempt, Lab, Run
from labs.problems import BrokenLab, Problem
from labs.work import Work

# A web process does this as the author types, so a long check is left to publishing.
SECONDS = 4


@dataclass(frozen=True)
class Wanted:
    seed: int = UNVARIED
    opens_gates: bool = False
    starts_again: bool = False


@dataclass
class Look:
    """What the editor is told. With problems, the preview stays as it was."""

    problems: list[tuple[int, str]] = field(default_factory=list)
    is_whole: bool = True
    """Whether the check got to the end."""
    pool: list[int] = field(default_factory=list)
    seed: int = UNVARIED
    blocks: list[tuple[int, str]] = field(default_factory=list)
    """Each one's line and id."""
    url: str = ""
    title: str = ""


class _OutOfTime(Exception):
    pass


def look(*, seat: Enrollment | None, name: str, source: str, sources: Sources, wanted: Wanted, now: datetime) -> Look:
    """Check one variant and, if it is sound, show it to the seat."""
    found, problems, deadline = Look(), list[Problem](), time.monotonic() + SECONDS

    def tick() -> None:
        if time.monotonic() > deadline:
            raise _OutOfTime

    with collecting(problems):
        document = parse(source, sources)
        found.pool, found.seed = document.pool, wanted.seed if wanted.seed in document.pool else UNVARIED
        document, found.title = document.variant(found.seed), document.front.title
        try:
            problems += check.faults(document, tick)
        except _OutOfTime:
            found.is_whole = False
    found.problems = BrokenLab(problems).problems
    if seat and not problems:
        found.blocks = [(block.line, id) for id, block in document.blocks.items()]
        found.url = reverse("lab", args=[seat.course.slug, _show(seat, name, document, wanted, now).slug])
    return found


def remove(course: Course, name: str) -> None:
    for lab in Lab.with_previews.filter(course=course, preview_of=name):
        versions.erase(lab)


@transaction.atomic
def _show(seat: Enrollment, name: str, document: Document, wanted: Wanted, now: datetime) -> Lab:
    """The author's answers carry over, so that typing does not shut a gate. Unlike a student's, their data follows."""
    versions.take_turn(seat.course)
    # No real lab's slug starts with an underscore.
    slug, shown = f"_{seat.pk}-{digest_of(name.encode())[:16]}", {"preview_of": name, "show_score": Lab.Showing.SUBMIT}
    lab, _ = Lab.with_previews.get_or_create(course=seat.course, slug=slug, defaults=shown)
    attempt = lab.attempts.select_for_update().first()
    work = Work(document)
    if attempt and not wanted.starts_again:
        work = replaying.carried_over(attempts.work_of(attempt), document)
    if wanted.opens_gates:
        work = replace(work, gates_passed=len(document.gates))
    version = versions.add_version(lab, document, actor=seat.user, bindings={}, seeds=[], now=now)
    attempt = attempt or Attempt.objects.create(seat=seat, lab=lab, version=version, is_trial=True, started_at=now)
    moving.adopt(attempt, work)
    attempt.version, attempt.seed = version, document.seed
    attempt.save()
    # Submissions belong to a higher app, so they are asked after by name.
    for rows in (attempt.runs, attempt.reveals, attempt.submissions):
        rows.all().delete()
    Run.objects.bulk_create(attempts.as_row(attempt, number, run, now) for number, run in enumerate(work.runs, 1))
    # The one before may still be on its way to the page.
    versions.erase_versions(lab.versions.filter(number__lt=version.number - 1))
    return lab
