"""A lab's text between publishings. Two authors share it, and neither can save over what they have not seen."""

import re
from dataclasses import dataclass
from datetime import datetime
from difflib import unified_diff
from itertools import count
from pathlib import PurePath
from typing import Self

from django.db import transaction

from analytics import datasets
from analytics.digests import digest_of
from courseware import audit
from courseware.models import Course, Role
from courseware.refusals import Conflict, NotFound
from courseware.roles import Actor, require_role
from labs.authoring import previews
from labs.contents import Content
from labs.format.attachments import Attachment
from labs.format.parser import storable
from labs.models import Draft, Lab, LabVersion
from labs.versions import check_slug, take_turn


@dataclass(frozen=True)
class Manuscript:
    """What an author works on: the draft where there is one, and otherwise the live version."""

    course: Course
    slug: str
    lab: Lab | None
    draft: Draft | None

    @classmethod
    def find(cls, actor: Actor, course: Course, slug: str) -> Self:
        require_role(actor, course, Role.INSTRUCTOR)
        lab = course.labs.filter(slug=slug).select_related("version").first()
        return cls(course, slug, lab, course.drafts.filter(slug=slug).first())

    @classmethod
    def get(cls, actor: Actor, course: Course, slug: str) -> Self:
        found = cls.find(actor, course, slug)
        if not found.lab and not found.draft:
            raise NotFound("This course has no such lab or draft.")
        return found

    @property
    def live(self) -> LabVersion | None:
        return self.lab.version if self.lab else None

    @property
    def source(self) -> str:
        return self.draft.source if self.draft else self.live.source if self.live else ""

    @property
    def stamp(self) -> str:
        return stamp_of(self.source)

    @property
    def overtaken_by(self) -> LabVersion | None:
        """A version with another text, which was published after the draft was begun."""
        if not self.draft or not self.live:
            return None
        return None if self.live.source in (self.source, self.draft.base and self.draft.base.source) else self.live

    @property
    def attachments(self) -> dict[str, list]:
        """Any that the lab has ever had can be named again."""
        listed = self.lab.versions.order_by("number").values_list("attachments", flat=True) if self.lab else []
        return {
            name: one
            for attachments in [*listed, self.draft.attachments if self.draft else {}]
            for name, one in attachments.items()
        }

    def content(self, source: str) -> Content:
        named = {
            f"./{name}": digest for name, digest in self.course.datasets.values_list("name", "stored") if name in source
        }
        live = Content.of(self.live) if self.live else Content("")
        return Content(source, live.tables | named, self.attachments, live.bindings)


def stamp_of(source: str) -> str:
    return digest_of(source.encode())


def difference(before: str, after: str) -> list[str]:
    lines = list(unified_diff(before.split("\n"), after.split("\n"), n=2, lineterm=""))[2:]
    return [re.sub(r"^@@ \S+ \+(\d+).*", r"From line \1:", line) for line in lines]


@transaction.atomic
def begin(*, actor: Actor, course: Course, slug: str, source: str, now: datetime) -> Draft:
    """A new lab, which students do not see until it is published."""
    check_slug(slug)
    take_turn(course)
    if (found := Manuscript.find(actor, course, slug)).lab or found.draft:
        raise Conflict("This course already has a lab or a draft with that slug.")
    audit.record(actor, "began draft", slug, course=course, at=now)
    return course.drafts.create(slug=slug, source=storable(source), saved_by=actor, saved_at=now)


@transaction.atomic
def save(*, actor: Actor, course: Course, slug: str, source: str, seen: str, now: datetime) -> str:
    """`seen` is the stamp of the text that this one was made from. Returns the new stamp."""
    take_turn(course)
    found, source = Manuscript.get(actor, course, slug), storable(source)
    if source == found.source:
        return found.stamp
    if seen != found.stamp:
        who = found.draft.saved_by if found.draft else found.live and found.live.published_by
        where = "You changed this text in another tab" if who == actor else f"{who or 'A command'} changed this text"
        theirs = {"theirs": found.source, "stamp": found.stamp, "difference": difference(source, found.source)}
        raise Conflict(f"{where}, so yours is not saved.", **theirs)
    draft = _draft_of(found, actor, now)
    draft.source = source
    draft.save()
    return stamp_of(source)


def add_file(*, actor: Actor, course: Course, slug: str, name: str, file: Attachment, now: datetime) -> str:
    """Returns the name by which the text can use it. It never replaces another."""
    require_role(actor, course, Role.INSTRUCTOR)
    # Outside the transaction, where a large one would hold up saves.
    datasets.store(file.data, now, file.stored_as)
    stem = re.sub(r"\W+", "-", PurePath(name).stem.lower(), flags=re.ASCII).strip("-")[:60] or file.stored_as
    with transaction.atomic():
        take_turn(course)
        found = Manuscript.get(actor, course, slug)
        names, taken = (f"{stem}{f'-{n}' * (n > 1)}.{file.kind}" for n in count(1)), found.attachments
        name = next(name for name in names if taken.get(name, file.listed) == file.listed)
        draft = _draft_of(found, actor, now)
        draft.attachments[name] = file.listed
        draft.save()
    return name


@transaction.atomic
def discard(*, actor: Actor, course: Course, slug: str, seen: str, now: datetime) -> None:
    take_turn(course)
    if (found := Manuscript.get(actor, course, slug)).stamp != seen:
        raise Conflict("The draft has changed since you saw it, so it was kept.")
    if found.draft:
        found.draft.delete()
        audit.record(actor, "discarded draft", slug, course=course, at=now)
    previews.remove(course, slug)


def note_published(version: LabVersion, *, is_from_draft: bool) -> None:
    """A draft ends with its publishing, unless somebody has gone on writing."""
    drafts = version.lab.course.drafts.filter(slug=version.lab.slug)
    drafts.filter(source=version.source).delete()
    if is_from_draft:
        drafts.update(base=version)


def _draft_of(found: Manuscript, actor: Actor, now: datetime) -> Draft:
    draft = found.draft or Draft(course=found.course, slug=found.slug, base=found.live, source=found.source)
    draft.saved_by, draft.saved_at = actor, now
    return draft
