"""Accounts and their API tokens."""

import hashlib
import re
import secrets
from datetime import datetime
from itertools import chain, count

from django.db import transaction
from django.utils.crypto import get_random_string

from courseware import audit
from courseware.models import ApiToken, User
from courseware.refusals import TooMany
from courseware.roles import Actor, require_administrator
from courseware.validation import validate

MAX_TOKENS = 20


def find_account(login: str) -> User | None:
    return User.objects.filter(username__iexact=User.normalize_username(login)).first()


def random_password() -> str:
    """About 60 bits, with no two characters that look alike."""
    return "-".join(get_random_string(4, "abcdefghjkmnpqrstuvwxyz23456789") for _ in range(3))


def create_account(login: str, password: str, email: str = "") -> User:
    user = User(username=login, email=email)
    user.set_password(password)
    validate(user)
    user.save()
    return user


def create_vouched_account(wanted: str) -> User:
    """For someone whom another service signs in. It has no password, and no address by which to get one."""
    stem = re.sub(r"[^\w.@+-]+", "", User.normalize_username(wanted))[:100] or "student"
    logins = chain([stem], (f"{stem}-{secrets.token_hex(3)}" for _ in count()))
    return User.objects.create_user(next(login for login in logins if not find_account(login)))


@transaction.atomic
def issue_token(*, actor: Actor, user: User, name: str = "", now: datetime) -> str:
    """Make an API token. Only its hash is stored, so this is the one chance to see it."""
    if actor != user:
        require_administrator(actor)
    elif user.tokens.count() >= MAX_TOKENS:
        raise TooMany(f"You already have {MAX_TOKENS} tokens. Revoke one first.")
    key = secrets.token_hex(20)
    ApiToken.objects.create(user=user, name=name, digest=_digest(key), created_at=now)
    audit.record(actor, "issued token", user, course=None, at=now)
    return key


@transaction.atomic
def revoke_token(*, actor: User, token: ApiToken, now: datetime) -> None:
    if actor != token.user:
        require_administrator(actor)
    audit.record(actor, "revoked token", token.user, course=None, at=now)
    token.delete()


def owner_of_token(key: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(key), is_active=True).first()


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
