"""The routes of the `preview` command: the site's own, behind a first page that shows one file."""

import re
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from django.contrib import auth
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import include, path
from django.utils import timezone

from analytics.digests import digest_of
from courseware.models import Enrollment
from courseware.refusals import Forbidden, Invalid
from labs.admin.editor import wanted_in
from labs.authoring import previews
from labs.format.parser import read_file
from labs.format.sources import Sources
from labs.problems import BrokenLab

MAX_WATCHED = 2_000


@dataclass(frozen=True)
class WatchedFile:
    file: Path
    seat: Enrollment
    key: str = field(default_factory=secrets.token_urlsafe)
    """Others on this computer can reach the port, so the printed address is the sign-in."""

    @property
    def name(self) -> str:
        return digest_of(bytes(self.file.resolve()))

    @property
    def urlpatterns(self) -> list[Any]:
        return [path("", self.page), path("", include("courseware.project.urls"))]

    def page(self, request: HttpRequest) -> HttpResponse:
        if secrets.compare_digest(request.GET.get("key", "").encode(), self.key.encode()):
            auth.login(request, self.seat.user)
            return redirect("/")
        if request.user != self.seat.user:
            raise Forbidden("Open the address that the command printed.")
        if request.method == "POST":
            return JsonResponse({"stamp": self._stamp()} if request.POST.get("do") == "stamp" else self._look(request))
        get_token(request)
        return render(request, "admin/labs/watched_file.html", {"file": self.file, "stamp": self._stamp()})

    def _look(self, request: HttpRequest) -> dict[str, Any]:
        try:
            source, sources, now = read_file(self.file), Sources(folder=self.file.parent), timezone.now()
        except Invalid as refusal:
            return asdict(previews.Look(refusal.problems if isinstance(refusal, BrokenLab) else [(1, str(refusal))]))
        wanted = wanted_in(request)
        return asdict(
            previews.look(seat=self.seat, name=self.name, source=source, sources=sources, wanted=wanted, now=now)
        )

    def _stamp(self) -> str:
        """Changes with the file, and with any that it names."""
        try:
            words = dict.fromkeys(
                re.findall(r"(?m)\]\(<?([^)>\n]+)|\bfile: *[\"']?([^\"',}\n]+)", read_file(self.file))
            )
        except Invalid:
            words = {}
        named = [self.file.parent / unquote("".join(pair).strip()) for pair in list(words)[:MAX_WATCHED]]
        return digest_of(repr(list(map(_state, [self.file, *named]))).encode())


def _state(file: Path) -> tuple[int, int] | None:
    try:
        return (found := file.stat()).st_mtime_ns, found.st_size
    except (OSError, ValueError):
        return None
