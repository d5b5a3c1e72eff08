"""One student on one lab: their grade, its history, and a replay of their work."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from courseware.refusals import Conflict, Invalid, NotFound
from courseware.roles import STAFF, course_for, sections_limiting, signed_in, student_for
from courseware.templatetags.look import points
from grading import marking, review
from grading.grades import grades_of
from grading.models import Grade, Ruling
from grading.pages.staff import PointsField, about, first_error, staff_lab
from labs import access, attempts, public
from labs.models import Attempt, rules_on
from labs.schedules import may_extend


class RulingForm(forms.Form):
    kind = forms.ChoiceField(choices=Ruling.Kind)
    points = PointsField()
    reason = forms.CharField(max_length=1_000, widget=forms.TextInput({"class": "field"}))
    seen = forms.IntegerField()


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def record_page(request: HttpRequest, course: str, lab: str, seat: int) -> HttpResponse:
    actor, found, now = signed_in(request), staff_lab(request, course, lab), timezone.now()
    student, form, fault = student_for(actor, found.course, seat), RulingForm(request.POST or None), ""
    if form.is_valid():
        try:
            given = form.cleaned_data | {"kind": Ruling.Kind(form.cleaned_data["kind"])}
            marking.rule(actor=actor, lab=found, seat=student, now=now, **given)
            messages.success(request, "The grade is saved, with your reason.")
            return redirect(request.path)
        except (Conflict, Invalid) as refusal:
            fault = str(refusal)
    elif form.errors:
        fault = first_error(form)
    now_access = access.decide(student, found, list(rules_on(student).filter(lab=found)), now)
    context = {
        **about(request, found),
        "seat": student,
        "form": form,
        "fault": fault,
        "closed": now_access.reason and ("Not open yet." if now_access.unopened_because else "Closed for them."),
        "rule": now_access.terms.in_words(found).replace("your extension", "an extension").replace("Your", "An"),
        "may_extend": may_extend(actor, found.course),
    }
    if attempt := attempts.graded_attempts(found).filter(seat=student).first():
        context |= _work(attempt, now_access.terms)
    return render(request, "grading/record.html", context)


@require_safe
@login_required
def submission_page(request: HttpRequest, course: str, pk: int) -> HttpResponse:
    found = course_for(actor := signed_in(request), course, *STAFF)
    events = Grade.objects.oldest_first().filter(submission__attempt__lab__course=found, submission=pk)
    grade = events.select_related("submission__attempt__seat", "submission__attempt__lab__course", "version").last()
    if grade is None:
        raise NotFound("This course has no such submission.")
    attempt = grade.submission.attempt
    is_graded = not attempt.is_trial and not attempt.seat.dropped and not attempt.seat.is_staff
    if is_graded or sections_limiting(actor, found):
        student_for(actor, found, attempt.seat_id)
    counting = attempt.result.grade
    context = {
        **about(request, attempt.lab),
        "attempt": attempt,
        "grade": grade,
        "is_graded": is_graded,
        "counting": counting and counting.submission_id,
        "submitted_at": found.local_time(grade.submission.submitted_at),
        "reviews": review.for_staff(attempts.work_of(attempt), grade),
    }
    return render(request, "grading/submission.html", context)


def _work(attempt: Attempt, terms: access.Terms) -> dict[str, Any]:
    course, rulings = attempt.lab.course, list(attempt.rulings.select_related("actor").order_by("id"))
    events = (
        Grade.objects.filter(submission__attempt=attempt)
        .select_related("submission", "actor", "version")
        .defer("version__source")
    )
    history = [
        (
            e.at,
            e.pk,
            f"{e.get_kind_display()}, submission {e.submission.number}",
            _scored(e),
            e.note or f"By the keys of version {e.version.number}.",
            e.actor,
        )
        for e in events
    ]
    history += [
        (r.at, r.pk, str(r), "" if r.points is None else f"{points(r.points)} of {points(r.out_of)}", r.reason, r.actor)
        for r in rulings
    ]
    submissions = [
        (grade, course.local_time(at := grade.submission.submitted_at), terms.days_late(at, course.zone))
        for grade in reversed(grades_of([attempt]).get(attempt.pk, []))
    ]
    return {
        "attempt": attempt,
        "result": getattr(attempt, "result", None),
        "seen": rulings[-1].pk if rulings else 0,
        "submissions": submissions,
        "history": [
            (course.local_time(at), *rest) for at, _, *rest in sorted(history, key=lambda row: row[:2], reverse=True)
        ],
        "replay": _replay(attempt),
    }


def _scored(grade: Grade) -> str:
    return f"{points(grade.score)} of {points(grade.max_score)}{', so far' * grade.awaiting_marking}"


def _replay(attempt: Attempt) -> list[tuple[str, str, str, str]]:
    """Every run and hint in order: when, the question, the input as HTML, and what came of it."""
    work, steps = attempts.work_of(attempt), []
    times = attempt.runs.filter(version=attempt.version).order_by("number").values_list("at", flat=True)
    for run, at in zip(work.runs, times, strict=False):
        question = work.lab.questions[run.block]
        is_ready = public.block_view(work, question)["state"] == "ready"
        given = question.describe(run.value, work.scope(question)) if is_ready else ""
        steps.append((at, public.title_of(work, question), given, run.result.capitalize()))
    for reveal in attempt.reveals.select_related("rung__ladder"):
        if carrier := work.lab.questions.get(reveal.rung.ladder.block):
            steps.append((reveal.at, public.title_of(work, carrier), "", f"Read hint {reveal.rung.number}"))
    return [(attempt.lab.course.local_time(at), *rest) for at, *rest in sorted(steps, key=lambda step: step[0])]  # type: ignore[misc]
