"""Which account a launch signs in to. Never one that merely has the same address or ID."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from courseware import accounts, audit, seats
from courseware.models import Enrollment, User
from courseware.refusals import Forbidden
from grading.lti import links
from grading.lti.messages import SCOPE, Launch
from grading.lti.models import Identity, Link
from grading.lti.seating import Seating
from labs.versions import take_turn

DETACH = "If you cannot sign in to it, ask your instructor to detach it from your seat."


@transaction.atomic
def enter(*, link: Link, launch: Launch, now: datetime) -> User | None:
    """None where their seat belongs to an account that they must first sign in to."""
    take_turn(link.course)
    links.note_services(link, launch)
    seating, known = Seating(link, now), User.objects.filter(lms_identities__in=_identities(launch))
    seat = seating.find(launch)
    if seat and seat.user_id and not known.filter(pk=seat.user_id).exists():
        return None
    seat = seating.place(launch, seat).seat
    seat = Enrollment.objects.select_for_update().get(pk=seat.pk)
    if seat.dropped:
        raise Forbidden("You were dropped from this course here, so only its instructor can bring you back.")
    if not seat.user_id:
        user = known.exclude(seats__course=link.course).order_by("pk").last() or _new_account(launch)
        seats.claim(actor=user, seat=seat, now=now)
    if not (entering := known.filter(pk=seat.user_id or 0, is_active=True, is_superuser=False).first()):
        raise Forbidden("Your account is shut, or is a site administrator’s, so an LMS cannot sign in to it.")
    if (
        launch.column_url
        and f"{SCOPE}score" in launch.scopes
        and (lab := link.course.labs.filter(slug=launch.lab).first())
    ):
        links.note_column(link, lab, launch.column_url)
    return entering


@transaction.atomic
def connect(*, actor: User, link: Link, launch: Launch, now: datetime) -> None:
    """The person has made this launch and has signed in, in one browser."""
    take_turn(link.course)
    seat = Seating(link, now).find(launch)
    if not seat or seat.user_id != actor.pk:
        raise Forbidden(f"Your seat in this course belongs to another account than {actor}. {DETACH}")
    Identity.objects.get_or_create(platform=link.platform, subject=launch.subject, user=actor)
    audit.record(actor, "connected LMS sign-in", seat, course=link.course, at=now)


def _identities(launch: Launch) -> QuerySet[Identity]:
    return Identity.objects.filter(platform=launch.platform, subject=launch.subject)


def _new_account(launch: Launch) -> User:
    user = accounts.create_vouched_account(launch.email.partition("@")[0] or launch.full_name.lower())
    Identity.objects.create(platform_id=launch.platform, subject=launch.subject, user=user)
    return user
