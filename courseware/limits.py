"""How much a request may hold, and how often one sign-in may make one. None of this touches the database."""

from collections.abc import Callable
from threading import BoundedSemaphore, Lock
from time import monotonic

from cachetools import LRUCache
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from courseware.refusal_responses import bare_response
from courseware.refusals import TooFast, TooLarge
from courseware.tables.limits import MAX_BYTES

# With room for a form's other fields. Each page has a lower limit of its own.
MAX_UPLOAD = MAX_BYTES + 2**20
# An upload holds a thread for as long as the sender takes, so half of a process's threads are kept from them.
UPLOADS_AT_ONCE = settings.WEB_THREADS // 2


class LimitsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response, self.uploads = get_response, BoundedSemaphore(UPLOADS_AT_ONCE)
        self.counts: LRUCache[int, tuple[float, int]] = LRUCache(100_000)
        self.counting = Lock()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if wait := self._wait_for(request):
            most = f"One sign-in or token can make {settings.REQUESTS_A_MINUTE:,} requests a minute."
            return bare_response(request, TooFast(f"{most} Try again in {wait} seconds."), retry_after=wait)
        stated = request.META.get("CONTENT_LENGTH", "")
        if request.content_type != "multipart/form-data" or not stated.isdecimal() or int(stated[:18]) <= 2**16:
            return self.get_response(request)
        # Django would write the whole body to disk before any view asked who sent it.
        most_bytes = MAX_UPLOAD if request.user.is_authenticated else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if int(stated[:18]) > most_bytes:
            return bare_response(
                request, TooLarge(f"Uploads need a sign-in, and can be at most {MAX_BYTES // 10**6} MB.")
            )
        if not self.uploads.acquire(blocking=False):
            return bare_response(request, TooFast("Many uploads are under way. Try again in a moment."), retry_after=5)
        try:
            return self.get_response(request)
        finally:
            self.uploads.release()

    def _wait_for(self, request: HttpRequest) -> int:
        """In seconds. Nothing is counted by address, which a whole class can share."""
        if not (who := request.META.get("HTTP_AUTHORIZATION") or request.COOKIES.get(settings.SESSION_COOKIE_NAME)):
            return 0
        key, now = hash(who), monotonic()
        with self.counting:
            ends, count = self.counts.get(key, (0, 0))
            ends, count = self.counts[key] = (ends, count + 1) if now < ends else (now + 60, 1)
        return int(ends - now) + 1 if count > settings.REQUESTS_A_MINUTE else 0
