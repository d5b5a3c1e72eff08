"""Publishing from admin: a review that changes nothing, then the change. Both run as errands."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from analytics.jobs.errands import Progress
from courseware.models import Course, Role, User
from courseware.refusals import Conflict
from courseware.roles import course_for
from labs import moving
from labs.authoring import drafting
from labs.contents import Content
from labs.format.check import verified
from labs.format.document import Document
from labs.format.parser import parse
from labs.models import Lab
from labs.problems import BrokenLab
from labs.schedules import set_dates
from labs.versions import document_of, publish_checked, take_turn


def review(*, progress: Progress, **proposal: Any) -> dict[str, Any]:
    """Run every check, and work out what would change. `publish` takes the same arguments."""
    _, course, content = _read(proposal)
    try:
        document = verified(parse(content.source, content.sources), lambda share: progress(0.8 * share))
    except BrokenLab as broken:
        return {"proposal": proposal, "problems": broken.problems}
    facts = {"title": document.front.title, "points": str(document.max_score), "variants": len(document.pool)}
    if lab := course.labs.filter(slug=proposal["slug"]).first():
        facts |= {"is_live": document.digest == lab.live_version.digest}
        facts |= {"restores": lab.versions.filter(digest=document.digest).values_list("number", flat=True).first()}
        facts |= _changes(document_of(lab.live_version), document)
        facts |= _in_numbers(lab, moving.foresee(lab, document, lambda share: progress(0.8 + 0.2 * share)))
    return {"proposal": proposal, **facts}


def publish(*, progress: Progress, moves: bool, opens_at: str | None, **proposal: Any) -> dict[str, Any]:
    """Run again, it finds its version live and only finishes the moving."""
    (actor, course, content), slug = _read(proposal), proposal["slug"]
    document = parse(content.source, content.sources)
    document.pool  # noqa: B018
    with transaction.atomic():
        take_turn(course)
        before, now = course.labs.filter(slug=slug).first(), timezone.now()
        live = before.live_version if before else None
        if (live and live.pk) != proposal["base"] and (live and live.digest) != document.digest:
            raise Conflict("The lab changed after that review, so nothing was published. Review it again.")
        lab, _ = publish_checked(
            actor=actor, course=course, slug=slug, document=document, bindings=content.bindings, now=now
        )
        if opens_at and not before:
            set_dates(actor=actor, lab=lab, opens_at=datetime.fromisoformat(opens_at), now=now)
        drafting.note_published(lab.live_version, is_from_draft=proposal["origin"] == "draft")
    effect = moving.Effect()
    if moves:
        effect = moving.move_attempts(actor=actor, version=lab.live_version, progress=progress, now=timezone.now())
    behind = lab.started.exclude(version=lab.version).count()
    return {"published": lab.live_version.number, "lab": lab.pk, "moved": effect.moved, "behind": behind}


def proposal_of(actor: User, found: drafting.Manuscript, content: Content, origin: str) -> dict[str, Any]:
    return {
        "actor": actor.pk,
        "course": found.course.slug,
        "slug": found.slug,
        "content": asdict(content),
        "base": found.live and found.live.pk,
        "origin": origin,
    }


def _read(proposal: dict[str, Any]) -> tuple[User, Course, Content]:
    actor = User.objects.get(pk=proposal["actor"])
    return actor, course_for(actor, proposal["course"], Role.INSTRUCTOR), Content(**proposal["content"])


def _changes(old: Document, new: Document) -> dict[str, list]:
    def held(lab: Document) -> dict[str, object]:
        return {name: (table.identity, table.hidden) for name, table in lab.tables.items()}

    changed = [name for name, table in held(new).items() if held(old).get(name, table) != table]
    return {
        "added": [id for id in new.questions if id not in old.questions],
        "removed": [id for id in old.questions if id not in new.questions],
        "tables": [[name, len(old.tables[name].whole), len(new.tables[name].whole)] for name in changed],
        "attachments": [name for name, file in new.attachments.items() if old.attachments.get(name, file) != file],
    }


def _in_numbers(lab: Lab, effect: moving.Effect) -> dict[str, Any]:
    handed_in = lab.attempts.filter(is_trial=False).exclude(submissions=None).count()
    counts = {name: list(found.items()) if isinstance(found, dict) else found for name, found in vars(effect).items()}
    return {"effect": counts, "handed_in": handed_in}
