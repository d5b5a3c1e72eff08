from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from courseware.refusal_responses import page_response
from courseware.refusals import Refusal

# Plotly and table cells style elements inline. No script may be inline, and nothing comes from another host.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class SiteMiddleware:
    """Headers that every answer carries, and the page for a refusal."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response["Content-Security-Policy"] = POLICY
        # Back must not bring up stale work, or another student's on a shared computer.
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return page_response(request, error) if isinstance(error, Refusal) else None
