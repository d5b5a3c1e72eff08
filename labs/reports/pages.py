"""One report's pages. Each starts by finding it among the reports of whoever is signed in."""

import gzip

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analytics.jobs import queue
from analytics.models import Job
from courseware.refusals import NotFound, TooMany
from courseware.roles import signed_in
from labs.models import Report
from labs.reports import drawing, services
from labs.reports.forms import ChoicesForm
from labs.reports.stages import Stage, stage_of


@require_safe
@login_required
def report_page(request: HttpRequest, course: str, pk: int) -> HttpResponse:
    """The report or, until there is one, whatever comes next."""
    stage = _stage(request, course, pk)
    if stage.under_way:
        return _page(request, "waiting", stage, progress=_progress(stage.under_way))
    if stage.result_key:
        return _page(request, "report", stage, **drawing.page(stage.result_key, stage.report.name))
    return redirect("report-choices", course, pk) if stage.preview_key else _page(request, "unread", stage)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def choices_page(request: HttpRequest, course: str, pk: int) -> HttpResponse:
    stage = _stage(request, course, pk)
    if not stage.preview_key:
        return _to(stage.report)
    preview = queue.output_of(stage.preview_key)
    form = ChoicesForm(preview, stage.report.choices, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            services.choose(actor=signed_in(request), report=stage.report, choices=form.choices, now=timezone.now())
            return _to(stage.report)
        except TooMany as refusal:
            form.add_error(None, str(refusal))
    return _page(request, "choices", stage, form=form, preview=preview)


@require_POST
@login_required
def read_sheet(request: HttpRequest, course: str, pk: int) -> HttpResponse:
    report = services.report_for(actor := signed_in(request), course, pk)
    services.read_sheet(actor=actor, report=report, sheet=request.POST.get("sheet", ""), now=timezone.now())
    return _to(report)


@require_POST
@login_required
def cancel(request: HttpRequest, course: str, pk: int) -> HttpResponse:
    report = services.report_for(actor := signed_in(request), course, pk)
    services.cancel(actor=actor, report=report, now=timezone.now())
    return _to(report)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def delete_page(request: HttpRequest, course: str, pk: int) -> HttpResponse:
    stage = _stage(request, course, pk)
    if request.method != "POST":
        return _page(request, "delete", stage)
    services.delete(actor=signed_in(request), report=stage.report, now=timezone.now())
    messages.success(request, "The report and its file are deleted.")
    return redirect("reports", course)


@require_safe
@login_required
def progress(request: HttpRequest, course: str, pk: int) -> HttpResponse:
    job = _stage(request, course, pk).under_way
    return JsonResponse({"job": job and _progress(job)})


@require_safe
@login_required
def frames(request: HttpRequest, course: str, pk: int, result: str) -> HttpResponse:
    # The address names the result, so that a page never gets the frames of choices made since in another tab.
    if result != _stage(request, course, pk).result_key:
        raise NotFound("This report has changed. Reload it.")
    zipped = drawing.zipped_frames(result)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(zipped, content_type="application/json", headers={"Content-Encoding": "gzip"})
    return HttpResponse(gzip.decompress(zipped), content_type="application/json")


def _stage(request: HttpRequest, course: str, pk: int) -> Stage:
    return stage_of(services.report_for(signed_in(request), course, pk))


def _page(request: HttpRequest, name: str, stage: Stage, **context: object) -> HttpResponse:
    context |= {"stage": stage, "report": stage.report, "course": stage.report.seat.course}
    return render(request, f"labs/reports/{name}.html", context)


def _to(report: Report) -> HttpResponse:
    return redirect("report", report.seat.course.slug, report.pk)


def _progress(job: Job) -> dict[str, object]:
    ahead = queue.status(job)["ahead"]
    waiting = f"Waiting behind {ahead} other job{'s' * (ahead > 1)}." if ahead else "Waiting to start."
    running = "Running. It carries on if you leave this page."
    return {"share": job.progress, "words": waiting if job.state == Job.State.QUEUED else running}
