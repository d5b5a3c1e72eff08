"""Holds a file between its preview and the click that uses it."""

import secrets

from django.core.cache import cache
from django.http import HttpRequest

from courseware.refusals import Invalid, TooLarge

MAX_BYTES = 20_000_000
SECONDS = 60 * 60


def held_file(request: HttpRequest) -> tuple[str, str, bytes]:
    """A ticket, a name and the bytes: of the request's `file`, or else of the one that its `ticket` names."""
    if file := request.FILES.get("file"):
        if (file.size or 0) > MAX_BYTES:
            raise TooLarge(f"This file can be at most {MAX_BYTES // 10**6} MB.")
        # One for each person, so that previews cannot fill the database.
        cache.set(_key(request), held := (secrets.token_hex(16), str(file.name), file.read()), SECONDS)
        return held
    if "ticket" not in request.POST:
        raise Invalid("Choose a file first.")
    if (held := cache.get(_key(request))) and held[0] == request.POST["ticket"]:
        return held
    raise Invalid("That file is no longer held. Choose it again.")


def forget(request: HttpRequest) -> None:
    cache.delete(_key(request))


def _key(request: HttpRequest) -> str:
    return f"upload:{request.user.pk}"
