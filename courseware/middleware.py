import logging
from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

from courseware.refusal_responses import bare_response, page_response
from courseware.refusals import Refusal, Unavailable

logger = logging.getLogger(__name__)

CSP = "Content-Security-Policy"
# Plotly and table cells style elements inline. No script may be inline, and nothing comes from another host.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
NO_DATABASE = "The site cannot use its database just now. Your saved work is safe, so try again in a moment."
UNKNOWN_HOST = "This site is not served under that name. Its operator sets the public address in BASERATE_URL.\n"


def allow(response: HttpResponse, directive: str, sources: str) -> None:
    """Give one directive of this answer's policy other sources."""
    others = (part for part in response.get(CSP, POLICY).split("; ") if not part.startswith(directive))
    response[CSP] = "; ".join([*others, f"{directive} {sources}"])


def allow_framing(response: HttpResponse) -> None:
    """By this site's own pages, and no other's."""
    allow(response, "frame-ancestors", "'self'")
    response["X-Frame-Options"] = "SAMEORIGIN"


class SiteMiddleware:
    """Headers that every answer carries, and the page for a refusal."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            request.get_host()
        except DisallowedHost:
            # Django would log a traceback that points to a setting which an operator cannot reach.
            return HttpResponse(UNKNOWN_HOST, status=400, content_type="text/plain")
        response = self.get_response(request)
        response.setdefault(CSP, POLICY)
        # Back must not bring up stale work, or another student's on a shared computer.
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The database did not take a request: %s", str(error).partition("\n")[0])
            return bare_response(request, Unavailable(NO_DATABASE), retry_after=5)
        return page_response(request, error) if isinstance(error, Refusal) else None
