"""Where an attempt's notebook is served. Never on the site's own origin, and with no cookie: the address admits."""

import re
from functools import cache
from urllib.parse import urlsplit

from django.conf import settings
from django.core import signing
from django.http import HttpRequest

from labs.blocks.notebook import NOTEBOOK, Notebook
from labs.models import Attempt
from labs.work import Work

LOOPBACK = ("localhost", "127.0.0.1")
# Browsers take any name under this one for the same machine.
ON_LOCALHOST = "*.localhost"


def origin_for(request: HttpRequest, attempt: Attempt) -> str:
    """Empty where the site has no second host name."""
    site = settings.PUBLIC_ADDRESS or urlsplit(f"http://{request.get_host()}")
    if settings.NOTEBOOK_ADDRESS:
        return _own(f"{settings.NOTEBOOK_ADDRESS.scheme}://{settings.NOTEBOOK_ADDRESS.netloc}", attempt)
    port = f":{site.port}" if site.port else ""
    return _own(f"{site.scheme}://{ON_LOCALHOST}{port}", attempt) if site.hostname in LOOPBACK else ""


def address_at(origin: str, attempt: Attempt, work: Work) -> str:
    """Empty where the student has reached no notebook."""
    notebook = work.lab.blocks.get(NOTEBOOK)
    if not origin or not isinstance(notebook, Notebook) or not work.can_see(notebook):
        return ""
    return f"{origin}/{_signer().sign(f'{attempt.key}_{notebook.stamp}')}/"


def is_notebook_host(host: str) -> bool:
    return bool(_any_attempt(_hosts()).fullmatch(host))


def admitted(host: str, ticket: str) -> tuple[Attempt, str] | None:
    """The attempt that an address was made for, while its seat lasts, and the stamp of its notebook."""
    try:
        key, stamp = _signer().unsign(ticket).split("_")
    except signing.BadSignature:
        return None
    attempts = Attempt.objects.filter(pk=key.partition("-")[0], seat__dropped=False, seat__user__is_active=True)
    attempt = (
        attempts.select_related("version")
        .only("started_at", "is_practice", "version__digest", "version__is_preview")
        .first()
    )
    return (attempt, stamp) if attempt and attempt.key == key and host == _own(_hosts(), attempt) else None


def site_origins() -> list[str]:
    """As a content security policy names them."""
    site = settings.PUBLIC_ADDRESS
    return [f"{site.scheme}://{site.netloc}"] if site else [f"http://{name}:*" for name in LOOPBACK]


def _signer() -> signing.Signer:
    """With no time in it, so that the address stays the same and the browser's cache works."""
    return signing.Signer(sep=".", salt=__name__)


def _hosts() -> str:
    return str(settings.NOTEBOOK_ADDRESS.hostname) if settings.NOTEBOOK_ADDRESS else ON_LOCALHOST


def _own(pattern: str, attempt: Attempt) -> str:
    return pattern.replace("*", f"notebook-{attempt.pk}")


@cache
def _any_attempt(pattern: str) -> re.Pattern[str]:
    return re.compile(re.escape(pattern).replace(r"\*", r"notebook-\d+"))
