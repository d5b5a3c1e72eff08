"""The list of a seat's reports, which also takes a new file."""

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.files.uploadedfile import UploadedFile
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods

from analytics.predictions import MAX_ROWS
from courseware.models import Enrollment
from courseware.refusals import Invalid, Refusal, TooLarge
from courseware.roles import seat_in, signed_in
from labs.reports import limits, services
from labs.reports.stages import stages_of

# What a form adds to its file: boundaries, the file's name and the CSRF token.
ENVELOPE = 16 * 2**10


# Checking the token reads the whole body. So it is checked in `_receive`, once the size is known to be acceptable.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def reports_page(request: HttpRequest, course: str) -> HttpResponse:
    seat = seat_in(signed_in(request), course)
    if request.method != "POST":
        return _listing(request, seat)
    try:
        _check_length(request)
        return _receive(request, seat)
    except Refusal as refusal:
        return _listing(request, seat, refusal)


def _check_length(request: HttpRequest) -> None:
    stated = request.headers.get("Content-Length", "")
    length = int(stated) if stated.isdecimal() else 0
    limits.Room.of(signed_in(request)).require(length - ENVELOPE)
    # The server has cut such a body short, and part of a file must not pass for the whole.
    if "Transfer-Encoding" in request.headers and length > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // limits.MB
        raise TooLarge(f"An upload of over {most} MB must state its length. A proxy may have removed Content-Length.")


@csrf_protect
def _receive(request: HttpRequest, seat: Enrollment) -> HttpResponse:
    file = request.FILES.get("file")
    if not isinstance(file, UploadedFile):
        raise Invalid("Choose a file first.")
    name = str(file.name)
    report = services.upload(actor=signed_in(request), seat=seat, name=name, data=file.read(), now=timezone.now())
    return redirect("report", seat.course.slug, report.pk)


def _listing(request: HttpRequest, seat: Enrollment, refusal: Refusal | None = None) -> HttpResponse:
    reports, room = list(seat.reports.annotate(size=F("dataset__size"))), limits.Room.of(signed_in(request))
    context = {
        "course": seat.course,
        "rows": [
            (stage, limits.size_in_words(report.size), seat.course.local_time(report.uploaded_at))
            for report, stage in zip(reports, stages_of(reports), strict=True)
        ],
        "room": room,
        "kept": limits.size_in_words(room.size),
        "limits": {
            "rows": f"{MAX_ROWS:,}",
            "file": limits.MAX_FILE // limits.MB,
            "kept": limits.MAX_KEPT // limits.MB,
            "reports": limits.MAX_REPORTS,
        },
        "refusal": refusal,
    }
    return render(request, "labs/reports/list.html", context, status=refusal.status if refusal else 200)
