"""From what a provider says of a person to their account and seats."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from allauth.socialaccount.models import SocialAccount
from django.db import transaction
from django.db.models import Q

from courseware import accounts, audit, seats
from courseware.models import Enrollment, User
from courseware.refusals import Conflict, Forbidden


@dataclass(frozen=True)
class Identity:
    provider: str
    subject: str
    wanted_login: str
    email: str
    """Empty unless the provider has verified it."""
    login: str
    """Empty unless the operator has named a claim that people cannot choose for themselves."""

    @classmethod
    def of(cls, provider: str, said: dict[str, Any], login_claim: str) -> Self:
        """`said` holds the claims of the ID token, and those of the user-info endpoint."""
        token, info = said.get("id_token", {}), said.get("userinfo", {})
        if not token.get("sub") or info.get("sub", token["sub"]) != token["sub"]:
            raise Forbidden("The sign-in service did not say clearly who you are. Tell the site’s operator.")

        def text(name: str, claims: dict[str, Any] = token | info) -> str:
            return value.strip() if isinstance(value := claims.get(name), str) and value.isprintable() else ""

        # An address is verified only by the answer that holds it. Some providers write the word in quotes.
        email = next((text("email", one) for one in (info, token) if one.get("email_verified") in (True, "true")), "")
        wanted = text(login_claim) or text("preferred_username") or text("email").partition("@")[0]
        return cls(provider, str(token["sub"]), wanted, email, text(login_claim))

    def seats(self) -> list[Enrollment]:
        """Those that a roster gives to this person. Some platforms list the address as the login."""
        named = [(field, value) for field in ("email", "login") for value in (self.email, self.login) if value]
        anyof = Q(*((f"{field}__iexact", value) for field, value in named), Q(pk=None), _connector=Q.OR)
        found = Enrollment.objects.filter(anyof, dropped=False).select_for_update().order_by("pk")
        # A database's idea of letter case joins some different letters, such as a dotless i and an i.
        return [
            seat for seat in found if any(_folded(getattr(seat, field)) == _folded(value) for field, value in named)
        ]


@transaction.atomic
def arrive(*, identity: Identity, connecting: User | None, now: datetime) -> tuple[User, list[Enrollment]]:
    """The person's account, with their waiting seats claimed. Also gives those of theirs that another account holds.

    No account is ever found by its address, which its holder typed.
    """
    user, theirs = _account(identity, connecting, now), identity.seats()
    seated, in_course = set(user.seats.values_list("course", flat=True)), Counter(seat.course_id for seat in theirs)
    for seat in theirs:
        if user.is_active and not seat.user_id and seat.course_id not in seated and in_course[seat.course_id] == 1:
            seats.claim(actor=user, seat=seat, now=now)
    return user, [seat for seat in theirs if seat.user_id not in (None, user.pk) and seat.course_id not in seated]


def _account(identity: Identity, connecting: User | None, now: datetime) -> User:
    key = {"provider": identity.provider, "uid": identity.subject}
    known = SocialAccount.objects.filter(**key).select_related("user").first()
    if known and connecting in (None, known.user):
        return known.user
    if known and (known.user.seats.exists() or known.user.is_superuser or not known.user.is_active):
        raise Conflict(
            f"That sign-in belongs to the account {known.user}, which is in use. "
            "To bring a course to it, ask the instructor to detach your other account from its seat."
        )
    user = connecting or accounts.create_vouched_account(identity.wanted_login)
    SocialAccount.objects.update_or_create(**key, defaults={"user": user})
    audit.record(user, "connected single sign-on", user, course=None, at=now)
    return user


def _folded(text: str) -> bytes:
    return text.encode().lower()
