"""Files that a student takes away: a lab's data, and their model card."""

import math

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.http import require_safe

from courseware import spreadsheets
from courseware.compression import gzip_page
from courseware.refusals import NotFound
from courseware.roles import signed_in
from labs import attempts, public
from labs.blocks.modelcard import OPEN, ModelCard
from labs.format.text import plain
from labs.models import Attempt


@require_safe
@login_required
@gzip_page
def table_file(request: HttpRequest, course: str, lab: str, table: str) -> HttpResponse:
    """The student's own variant of a table. Its sealed rows are not part of it."""
    document = attempts.lab_of(_own_attempt(request, course, lab))
    if table not in document.downloads:
        raise NotFound("This lab has no such table to download.")
    columns = document.scope.names[table].shown
    rows = zip(*(map(_cell, column.tolist()) for column in columns.values()), strict=True)
    return spreadsheets.csv_response(spreadsheets.as_csv([list(columns), *rows]), f"{lab}-{table}.csv")


@require_safe
@login_required
def card_file(request: HttpRequest, course: str, lab: str, block: str) -> HttpResponse:
    """The card as it was last saved, as a page that needs nothing else to open."""
    attempt = _own_attempt(request, course, lab)
    work = attempts.work_of(attempt)
    card = work.lab.questions.get(block)
    if not isinstance(card, ModelCard) or not work.can_answer(card) or "items" not in public.block_view(work, card):
        raise NotFound("You have no such card.")
    view, held = public.block_view(work, card), card.held(work.answers.get(block))
    context = {
        "title": view["title"],
        "plain_title": plain(view["title"]),
        "author": attempt.seat.name,
        "lab": work.lab.front.title,
        "when": attempt.lab.course.local_time(attempt.saved_at or attempt.started_at),
        "items": [(item, held[item["id"]]) for item in view["items"] if item["id"] in held],
        "open": view["open"] if OPEN in held else [],
    }
    return spreadsheets.attachment(render_to_string("labs/card.html", context).encode(), "text/html", f"{lab}.html")


def _own_attempt(request: HttpRequest, course: str, lab: str) -> Attempt:
    return attempts.attempt_for(
        signed_in(request), attempts.Address(course, lab, practice="practice" in request.GET), timezone.now()
    )


def _cell(value: float | str) -> spreadsheets.Cell:
    if isinstance(value, str):
        return value
    return None if math.isnan(value) else int(value) if float(value).is_integer() and abs(value) < 2**53 else value
