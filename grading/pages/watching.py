"""A student's draft as they see it, for office hours. It has the lab page's own scripts, and nothing that writes."""

from dataclasses import replace
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from courseware.compression import gzip_page
from courseware.refusals import NotFound
from courseware.roles import signed_in, student_for
from grading.grades import current_grade
from grading.pages.lab import draw
from grading.pages.staff import staff_lab
from grading.standing import Standing
from labs import api, attempts
from labs.access import access_to
from labs.models import Attempt

WATCHING: dict[str, Any] = {"open": False, "closed_reason": "You are looking at a student’s work."}


@require_safe
@login_required
@gzip_page
def draft_page(request: HttpRequest, course: str, lab: str, seat: int) -> HttpResponse:
    attempt = _attempt(request, course, lab, seat)
    access = replace(access_to(attempt, timezone.now()), closed_because=WATCHING["closed_reason"])
    standing = Standing(attempt, attempts.work_of(attempt), current_grade(attempt), access)
    state = {**WATCHING, "api": request.path, "attempt": f"watching-{attempt.key}", "jobs": {}}
    return draw(request, standing, state, watched=reverse("record", args=[course, lab, seat]))


@require_safe
@login_required
def pulse(request: HttpRequest, course: str, lab: str, seat: int) -> HttpResponse:
    return JsonResponse(api.pulse(_attempt(request, course, lab, seat)) | WATCHING)


@require_safe
@login_required
def frames(request: HttpRequest, course: str, lab: str, seat: int) -> HttpResponse:
    return api.frames_response(
        _attempt(request, course, lab, seat), request.GET, request.headers.get("Accept-Encoding", "")
    )


def _attempt(request: HttpRequest, course: str, lab: str, seat: int) -> Attempt:
    found = staff_lab(request, course, lab)
    if (
        attempt := attempts.graded_attempts(found)
        .filter(seat=student_for(signed_in(request), found.course, seat))
        .first()
    ):
        return attempt
    raise NotFound("This student has not opened the lab.")
