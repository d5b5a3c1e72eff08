"""The progress bar of an errand. Its address is signed for the one person who started it."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core import signing
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from analytics.jobs import errands, queue
from analytics.models import Job
from courseware.refusals import NotFound


def start_and_wait(
    request: HttpRequest, title: str, function: Callable[..., dict[str, Any]], /, *, back: str = "", **arguments: Any
) -> HttpResponse:
    """When it is done, the person comes to `back` or else to this page, where `finished` gives its output."""
    job = errands.start(function, arguments, timezone.now())
    return redirect("errand", signing.dumps([job.key, title, back or request.path], salt=_salt(request), compress=True))


def finished(request: HttpRequest) -> dict[str, Any] | None:
    if "errand" not in request.GET:
        return None
    job, _, path = _read(request, request.GET["errand"])
    return queue.output_of(job.key) if job.state == Job.State.DONE and path == request.path else None


@require_safe
@login_required
def errand_page(request: HttpRequest, ticket: str) -> HttpResponse:
    job, title, path = _read(request, ticket)
    if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
        return JsonResponse(queue.status(job))
    if job.state == Job.State.DONE:
        return redirect(f"{path}?errand={ticket}")
    return render(request, "analytics/errand.html", {"job": job, "title": title, "back": path})


def _read(request: HttpRequest, ticket: str) -> tuple[Job, str, str]:
    try:
        key, title, path = signing.loads(ticket, salt=_salt(request))
        return Job.objects.get(pk=key), title, path
    except (signing.BadSignature, Job.DoesNotExist):
        raise NotFound("There is no such job among yours.") from None


def _salt(request: HttpRequest) -> str:
    return f"errand:{request.user.pk}"
