from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from courseware.compression import gzip_page
from courseware.roles import signed_in
from grading import marking
from grading.insight.panels import Panels
from grading.insight.tally import tally
from grading.pages.staff import about, chosen_students, staff_lab
from labs.versions import document_of

LISTED = 12


@require_safe
@login_required
@gzip_page
def class_page(request: HttpRequest, course: str, lab: str) -> HttpResponse:
    """With `projector`, the page holds no name and, unless it has `keys` too, nothing that gives an answer away."""
    found, is_projected = staff_lab(request, course, lab), "projector" in request.GET
    (students, context), document = chosen_students(request, found.course), document_of(found.live_version)
    counted = tally(found, document, students, timezone.now())
    panels = Panels(found, document, counted, shows_keys=not is_projected or "keys" in request.GET)
    titles = {id: panels.title(question) for id, question in document.questions.items()}
    queues = {} if is_projected else marking.queue_sizes(marking.awaiting(signed_in(request), found))
    context |= {
        "tally": counted,
        "is_projected": is_projected,
        "shows_keys": panels.shows_keys,
        "charts": list(panels.charts()),
        "mistakes": panels.mistakes()[:LISTED] if panels.shows_keys else [],
        "hints": panels.hints(),
        "stuck": [] if is_projected else [(one, titles.get(one.block)) for one in counted.stuck[:LISTED]],
        "queues": [(block, titles.get(block, block), size) for (_, block), size in queues.items()],
    }
    return render(request, "grading/class.html", about(request, found) | context)
