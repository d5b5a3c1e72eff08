"""Brings in a platform's list of members, and finds its gradebook's columns. It runs as an errand."""

from collections import Counter
from typing import Any

from django.db import transaction
from django.utils import timezone
from pydantic import ValidationError

from analytics.jobs.errands import Progress
from courseware import audit
from courseware.batches import batches
from courseware.models import Role, User
from courseware.refusals import Invalid
from courseware.roles import require_role
from courseware.seats import save_seat
from grading.lti import links
from grading.lti.client import Client, Refused
from grading.lti.launches import active_platform
from grading.lti.messages import SPEC, LineItem, Person
from grading.lti.models import Link, Member, Passback
from grading.lti.seating import Seating, keys_of
from labs.versions import take_turn

MEMBERS = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
COLUMNS = "application/vnd.ims.lis.v2.lineitemcontainer+json"
BATCH = 50


def sync(*, progress: Progress, actor: int, link: int, drops: bool) -> dict[str, Any]:
    """Nothing changes until every page has arrived. Those who have left are dropped only if that is asked for."""
    user, found, now = User.objects.get(pk=actor), Link.objects.get(pk=link), timezone.now()
    require_role(user, found.course, Role.INSTRUCTOR)
    people, columns = _fetch(found, progress)
    counted = Counter(key for person in people.values() for key in keys_of(person))
    shared, added = {key for key, count in counted.items() if count > 1}, 0
    as_they_are = {
        m.subject
        for m in found.members.all()
        if not m.has_left and m.subject in people and people[m.subject].role == m.role
    }
    news = [person for subject, person in people.items() if subject not in as_they_are]
    for done, batch in enumerate(batches(news, BATCH)):
        progress(done * BATCH / len(news))
        with transaction.atomic():
            take_turn(found.course)
            seating = Seating(found, now, shared)
            for person in batch:
                added += not (seat := seating.find(person))
                seating.place(person, seat)
    for item in columns:
        if item.url and (lab := found.course.labs.filter(slug=item.lab).first()):
            links.note_column(found, lab, item.url)
    if columns:
        # The column of an assignment that was deleted there refuses every grade.
        found.columns.filter(cells__state=Passback.State.REFUSED).exclude(url__in=[c.url for c in columns]).delete()
    seated = found.members.filter(seat__dropped=False).exclude(seat__role=Role.INSTRUCTOR).select_related("seat")
    missing = [member for member in seated if member.subject not in people]
    with transaction.atomic():
        for member in missing if drops else ():
            _drop(user, member)
        Link.objects.filter(pk=link).update(synced_at=now)
        audit.record(user, "synced roster", found, course=found.course, at=now, listed=len(people), added=added)
    return {"listed": len(people), "added": added, "missing": [m.seat.name for m in missing], "dropped": drops}


def _fetch(link: Link, progress: Progress) -> tuple[dict[str, Person], list[LineItem]]:
    if not link.members_url:
        raise Invalid(
            f"{link.platform} has not offered its roster. Allow that in its settings, then open a lab from it."
        )
    roster = Client(platform := active_platform(link.platform_id), f"{SPEC}lti-nrps/scope/contextmembership.readonly")
    gradebook, has_columns = Client(platform, link.columns_scope), link.columns_url and link.columns_scope
    try:
        pages = roster.pages(link.members_url, MEMBERS, lambda: progress(0))
        people = [Person.model_validate(member) for page in pages for member in page["members"]]
        pages = gradebook.pages(link.columns_url, COLUMNS, lambda: progress(0)) if has_columns else iter(())
        columns = [LineItem.model_validate(item) for page in pages for item in page]
    except (KeyError, TypeError, ValidationError):
        raise Refused(f"{platform} sent a list that is not in LTI’s form, so nothing changed.") from None
    return {person.subject: person for person in people if person.role}, columns


def _drop(actor: User, member: Member) -> None:
    Member.objects.filter(pk=member.pk).update(has_left=True)
    # Someone who has changed section is still in another of the course's links.
    if not member.seat.lms_members.filter(has_left=False).exists():
        member.seat.dropped = True
        save_seat(actor=actor, seat=member.seat, now=timezone.now())
