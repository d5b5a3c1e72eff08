from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from analytics import waiting
from courseware.models import Role
from courseware.refusals import Conflict
from courseware.roles import signed_in
from grading import regrading
from grading.pages.staff import about, staff_lab


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def regrade_page(request: HttpRequest, course: str, lab: str) -> HttpResponse:
    found = staff_lab(request, course, lab, Role.INSTRUCTOR)
    asked: dict[str, Any] = {"actor": signed_in(request).pk, "version": found.version_id}
    if "apply" in request.POST:
        if request.POST["apply"] != str(found.version_id):
            raise Conflict(
                "Another version was published after that preview, so nothing was regraded. Preview it again."
            )
        return waiting.start_and_wait(
            request, "Regrading", regrading.apply, only_raises="raises" in request.POST, **asked
        )
    if request.method == "POST":
        return waiting.start_and_wait(request, "Working out the new scores", regrading.preview, **asked)
    context = about(request, found) | {"done": (done := waiting.finished(request))}
    if done and "rows" in done:
        names = dict(found.course.seats.values_list("pk", "name"))
        rows = [(way, names[seat], before, after, seat) for seat, before, after, way in done["rows"]]
        context["rows"] = sorted(rows, key=lambda row: (row[0] == 0, row[2] == row[3], row[:2]))
        context |= {
            name: sum(row[0] == way for row in rows) for name, way in {"rise": 1, "fall": -1, "same": 0}.items()
        }
    return render(request, "grading/regrade.html", context)
