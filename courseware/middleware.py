from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse

from courseware.refusal_responses import page_response
from courseware.refusals import Refusal

# Plotly and table cells style elements inline. No script may be inline, and nothing comes from another host.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
UNKNOWN_HOST = "This site is not served under that name. Its operator sets the public address in BASERATE_URL.\n"


def allow_framing(response: HttpResponse) -> None:
    """By this site's own pages, and no other's."""
    response["Content-Security-Policy"] = POLICY.replace("frame-ancestors 'none'", "frame-ancestors 'self'")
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
        response.setdefault("Content-Security-Policy", POLICY)
        # Back must not bring up stale work, or another student's on a shared computer.
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return page_response(request, error) if isinstance(error, Refusal) else None
