"""One-time links by which a person attaches a waiting seat to their own account."""

from datetime import datetime, timedelta
from typing import Any

from django.core import signing
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from courseware import mail, seats
from courseware.models import Enrollment, User
from courseware.refusals import NotFound

LIFETIME = timedelta(days=14)
SALT = "courseware.invitations"


def invitation_path(seat: Enrollment) -> str:
    return reverse("invitation", args=[signing.dumps([seat.pk, seat.times_claimed], salt=SALT)])


def invitation_url(seat: Enrollment, request: HttpRequest | None = None) -> str:
    return mail.public_url(invitation_path(seat), request)


def invited_seat(token: str) -> Enrollment:
    try:
        pk, times_claimed = signing.loads(token, salt=SALT, max_age=LIFETIME)
        waiting = Enrollment.objects.filter(user=None, dropped=False, times_claimed=times_claimed)
        return waiting.select_related("course").select_for_update(of=["self"]).get(pk=pk)
    except (signing.BadSignature, Enrollment.DoesNotExist):
        raise NotFound("This invitation has expired or has been used. Ask your instructor for a new link.") from None


@transaction.atomic
def claim_seat(*, actor: User, token: str, now: datetime) -> Enrollment:
    return seats.claim(actor=actor, seat=invited_seat(token), now=now)


def send_invitation(seat: Enrollment, connection: Any = None) -> None:
    context = {"seat": seat, "link": invitation_url(seat), "days": LIFETIME.days}
    mail.send(seat.email, f"Join {seat.course.title}", "courseware/mail/invitation.txt", context, connection)
