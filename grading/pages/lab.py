from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from courseware.compression import gzip_page
from courseware.middleware import allow, allow_framing
from courseware.roles import signed_in
from grading import review
from grading.grades import current_grade
from grading.standing import Standing
from grading.submissions import still_required
from labs import attempts, outline, rendering, simulations
from labs.access import access_to
from labs.blocks.base import Status
from labs.blocks.explore import Explore
from labs.notebooks import origins
from labs.practice import start_practice
from labs.rendering import Piece


@require_safe
@login_required
@gzip_page
def lab_page(request: HttpRequest, course: str, lab: str) -> HttpResponse:
    actor, now = signed_in(request), timezone.now()
    attempt = attempts.attempt_for(actor, _address(request, course, lab), now)
    attempt, jobs = simulations.collect(actor=actor, attempt=attempt, now=now)
    standing = Standing(attempt, attempts.work_of(attempt), current_grade(attempt), access_to(attempt, now))
    response = draw(request, standing, {"api": reverse("api-attempt", args=[course, lab]), "jobs": jobs})
    if attempt.lab.preview_of:
        allow_framing(response)
    return response


def draw(request: HttpRequest, standing: Standing, state: dict[str, Any], **more: Any) -> HttpResponse:
    context, origin = _context(standing), origins.origin_for(request, standing.attempt)
    context["state"] |= {"notebook": origins.address_at(origin, standing.attempt, standing.work), **state}
    response = render(request, "grading/lab.html", context | more)
    # With or without a notebook, since a gate or a new version can bring one into a page that is open.
    if origin:
        allow(response, "frame-src", origin)
    return response


def _context(standing: Standing) -> dict[str, Any]:
    attempt, work, (done, total) = standing.attempt, standing.work, standing.tally
    return {
        "attempt": attempt,
        "course": attempt.lab.course,
        "title": work.lab.front.title,
        "assets": rendering.assets(),
        "brief": rendering.brief(work.lab),
        "rule": standing.rule,
        "may_practise": standing.may_practise,
        "blocks": rendering.blocks(work, review.for_student(attempt, work, standing.grade)),
        "tally": f"{done} of {total} done" if total else "",
        "outline": _outline(standing),
        "hand_in": _hand_in(standing),
        "take_away": rendering.cached_piece("labs/take_away.html", tables=work.lab.downloads),
        "state": _state(standing),
    }


@require_POST
@login_required
def restart_trial(request: HttpRequest, course: str, lab: str) -> HttpResponse:
    address = _address(request, course, lab)
    attempts.restart_trial(actor=signed_in(request), address=address, now=timezone.now())
    return practise(request, course, lab) if address.is_practice else redirect("lab", course, lab)


@require_POST
@login_required
def practise(request: HttpRequest, course: str, lab: str) -> HttpResponse:
    start_practice(actor=signed_in(request), address=attempts.Address(course, lab), now=timezone.now())
    return redirect(f"{reverse('lab', args=[course, lab])}?practice")


def _address(request: HttpRequest, course: str, lab: str) -> attempts.Address:
    return attempts.Address(course, lab, practice="practice" in request.GET)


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
        "limit": None if standing.attempt.is_practice else work.lab.front.submissions,
        "left": standing.submissions_left,
    }
    if not grade and not standing.result:
        return rendering.cached_piece("grading/hand_in.html", **context)
    receipt = {
        "status": standing.status,
        "submitted_at": standing.submitted_at,
        "is_automatic": grade and grade.submission.is_automatic,
        "has_changed": standing.has_changed,
        "days_late": standing.days_late,
        "result": standing.result,
        "hint_price": grade and grade.hint_price,
        "is_latest": grade and standing.result and standing.result.grade_id == grade.pk,
    }
    return Piece.of("grading/hand_in.html", context | receipt)


def _need(step: outline.Step) -> str:
    return "required" if step.question.required else "" if outline.is_task(step.question) else "optional"


def _state(standing: Standing) -> dict[str, Any]:
    """What the page's scripts start from. See `State` in state.js."""
    attempt, work = standing.attempt, standing.work
    questions = [step.question for step in standing.steps]
    reported = (q for block in work.visible for q in work.lab.reported.get(block.id, ()))
    return {
        "attempt": attempt.key,
        "revision": attempt.revision,
        "version": attempt.version.number,
        "answers": attempt.answers,
        "open": standing.access.is_open,
        "closed_reason": standing.access.reason,
        "released": attempt.is_released,
        "rule": standing.rule,
        "submitted": bool(standing.grade) and not standing.has_changed,
        "submitted_at": standing.grade and standing.grade.submission.submitted_at,
        "final": sorted({*attempt.final, *(q.id for q in questions if not q.has_try_left(work.runs_of(q.id)))}),
        "reported": [q.held_by for q in [*reported, *(q for q in questions if q.held_by != q.id)]],
        "recorded": {q.id: [run.value for run in work.runs_of(q.id)] for q in questions if isinstance(q, Explore)},
    }
