"""Joining a platform's course to one here, and noting its gradebook's columns."""

import secrets
from datetime import datetime, timedelta

from django.core import signing
from django.db import transaction

from courseware import audit
from courseware.models import Course, Enrollment, Role, User
from courseware.refusals import Conflict, Forbidden, Invalid
from courseware.roles import require_role
from grading.lti import launches
from grading.lti.messages import SCOPE, Launch
from grading.lti.models import Column, Link, Member, Passback
from labs.models import Lab
from labs.versions import take_turn

CODE_LASTS = timedelta(hours=1)


def link_of(launch: Launch) -> Link | None:
    return Link.objects.select_related("course", "platform").filter(**_naming(launch)).first()


def code_for(*, actor: User, course: Course) -> str:
    """An instructor here pastes it into the platform. So neither side's staff can link a course alone."""
    require_role(actor, course, Role.INSTRUCTOR)
    return signing.dumps([course.pk, actor.pk, secrets.token_hex(6)], salt=__name__)


@transaction.atomic
def make_link(*, launch: Launch, code: str, now: datetime) -> Link:
    if launch.role != Role.INSTRUCTOR:
        raise Forbidden("Only the course’s instructor can link it.")
    stale = "That code is incomplete, used or over an hour old. Make another."
    try:
        course_id, actor_id, nonce = signing.loads(code.strip(), salt=__name__, max_age=CODE_LASTS)
        course, actor = Course.objects.get(pk=course_id), User.objects.get(pk=actor_id, is_active=True)
    except (signing.BadSignature, Course.DoesNotExist, User.DoesNotExist):
        raise Invalid(stale) from None
    require_role(actor, course, Role.INSTRUCTOR)
    launches.use_up(nonce, now, stale)
    link, is_new = Link.objects.get_or_create(**_naming(launch), defaults={"course": course, "title": course.title})
    if not is_new:
        raise Conflict(f"This course has just been linked to {link.course}.")
    note_services(link, launch)
    if not actor.is_superuser:
        link.members.create(subject=launch.subject, seat=course.seats.get(user=actor), role=Role.INSTRUCTOR)
    audit.record(actor, "linked LMS course", link, course=course, at=now)
    return link


@transaction.atomic
def remove_link(*, actor: User, link: Link, now: datetime) -> None:
    """Seats, work and the grades that were sent all stay."""
    require_role(actor, link.course, Role.INSTRUCTOR)
    take_turn(link.course)
    audit.record(actor, "unlinked LMS course", link, course=link.course, at=now)
    link.delete()


@transaction.atomic
def rematch(*, actor: User, member: Member, seat: Enrollment | None, now: datetime) -> None:
    """Put a platform's user on another seat or, with none, have them matched afresh. It opens no account to them."""
    require_role(actor, course := member.link.course, Role.INSTRUCTOR)
    take_turn(course)
    audit.record(actor, "changed LMS match", member.seat, course=course, at=now, to_seat=seat and seat.pk)
    if not seat:
        member.delete()
    elif member.link.members.filter(seat=seat).exists():
        raise Conflict(f"{seat} is matched to someone in that LMS course already. Undo that match first.")
    else:
        Member.objects.filter(pk=member.pk).update(seat=seat)
        member.cells.update(state=Passback.State.WAITING, next_try=now)


def note_services(link: Link, launch: Launch) -> None:
    """A launch that leaves one out says nothing about it."""
    reading = next((s for s in (f"{SCOPE}lineitem.readonly", f"{SCOPE}lineitem") if s in launch.scopes), "")
    given = {name: getattr(launch, name) for name in ("title", "members_url", "columns_url")} | {
        "columns_scope": reading
    }
    if changed := {name: value for name, value in given.items() if value and value != getattr(link, name)}:
        vars(link).update(changed)
        link.save(update_fields=changed)


@transaction.atomic
def note_column(link: Link, lab: Lab, url: str) -> None:
    if link.columns.filter(url=url, lab=lab).exists():
        return
    # Members are added in turn too, so that each has a cell in every column.
    take_turn(link.course)
    link.columns.filter(url=url).exclude(lab=lab).delete()
    column, _ = Column.objects.get_or_create(link=link, url=url, lab=lab)
    cells = (Passback(column=column, member_id=pk) for pk in link.members.values_list("pk", flat=True))
    Passback.objects.bulk_create(cells, ignore_conflicts=True)


def _naming(launch: Launch) -> dict[str, object]:
    return {"platform_id": launch.platform, "deployment": launch.deployment, "context": launch.context}
