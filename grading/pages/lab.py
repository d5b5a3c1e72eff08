from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe

from courseware.roles import signed_in
from grading import review
from grading.grades import current_grade
from grading.standing import Standing
from grading.submissions import still_required
from labs import attempts, outline, rendering, simulations
from labs.access import access_to
from labs.blocks.base import Status
from labs.blocks.explore import Explore
from labs.rendering import Piece


@require_safe
@login_required
@gzip_page
def lab_page(request: HttpRequest, course: str, lab: str) -> HttpResponse:
    actor, now = signed_in(request), timezone.now()
    attempt = attempts.attempt_for(actor, attempts.Address(course, lab), now)
    attempt, jobs = simulations.collect(actor=actor, attempt=attempt, now=now)
    work = attempts.work_of(attempt)
    standing = Standing(attempt, work, current_grade(attempt), access_to(attempt))
    done, total = standing.tally
    context = {
        "attempt": attempt,
        "course": attempt.lab.course,
        "title": work.lab.front.title,
        "assets": rendering.assets(),
        "brief": rendering.brief(work.lab),
        "blocks": rendering.blocks(work, review.for_student(attempt, work, standing.grade)),
        "tally": f"{done} of {total} done" if total else "",
        "outline": _outline(standing),
        "hand_in": _hand_in(standing),
        "take_away": rendering.cached_piece("labs/take_away.html", tables=work.lab.downloads),
        "state": _state(standing, reverse("api-attempt", args=[course, lab])) | {"jobs": jobs},
    }
    return render(request, "grading/lab.html", context)


@require_POST
@login_required
def restart_trial(request: HttpRequest, course: str, lab: str) -> HttpResponse:
    attempts.restart_trial(actor=signed_in(request), address=attempts.Address(course, lab), now=timezone.now())
    return redirect("lab", course, lab)


def _outline(standing: Standing) -> Piece:
    headings = [(f"b-{h.id}", h.title, h.status) for h in outline.headings(standing.work, standing.steps)]
    handed_in = standing.status if standing.grade else Status("plain", "not yet")
    if not headings or headings[-1][1].lower() != "hand in":
        headings.append(("hand-in", "Hand in", handed_in))
    else:
        # The author's own last heading leads to the same place.
        headings[-1] = (*headings[-1][:2], handed_in)
    return rendering.cached_piece("labs/outline.html", headings=tuple(headings))


def _hand_in(standing: Standing) -> Piece:
    work, grade = standing.work, standing.grade
    context = {
        "steps": tuple((step.question.id, step.title, step.status, _need(step)) for step in standing.steps),
        "is_blocked": bool(still_required(standing.attempt, work)),
        "unfinished": standing.unfinished,
        "is_gated": work.gates_passed < len(work.lab.gates),
        "is_open": standing.access.is_open,
        "can_submit": standing.can_submit,
        "limit": work.lab.front.submissions,
        "left": standing.submissions_left,
    }
    if not grade:
        return rendering.cached_piece("grading/hand_in.html", **context)
    receipt = {
        "status": standing.status,
        "submitted_at": standing.submitted_at,
        "is_automatic": grade.submission.is_automatic,
        "has_changed": standing.has_changed,
        "score": standing.shown_grade,
    }
    return Piece.of("grading/hand_in.html", context | receipt)


def _need(step: outline.Step) -> str:
    return "required" if step.question.required else "" if outline.is_task(step.question) else "optional"


def _state(standing: Standing, api: str) -> dict[str, Any]:
    """What the page's scripts start from. See `State` in state.js."""
    attempt, work = standing.attempt, standing.work
    questions = [step.question for step in standing.steps]
    return {
        "api": api,
        "attempt": attempt.key,
        "revision": attempt.revision,
        "version": attempt.version.number,
        "answers": attempt.answers,
        "open": standing.access.is_open,
        "closed_reason": standing.access.reason,
        "released": attempt.is_released,
        "submitted": bool(standing.grade) and not standing.has_changed,
        "final": sorted({*attempt.final, *(q.id for q in questions if not q.has_try_left(work.runs_of(q.id)))}),
        "reported": [q.id for block in work.visible for q in work.lab.reported.get(block.id, ())],
        "recorded": {q.id: [run.value for run in work.runs_of(q.id)] for q in questions if isinstance(q, Explore)},
    }
