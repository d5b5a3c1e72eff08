"""Marking one question, answer by answer."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from courseware.admin.scoped import ROW_ID
from courseware.refusals import Conflict, Invalid, NotFound
from courseware.roles import signed_in, student_for
from grading import marking, review, rubrics
from grading.models import Grade
from grading.pages.staff import PointsField, about, first_error, staff_lab
from labs import attempts
from labs.models import Lab


class MarkForm(forms.Form):
    points = PointsField()
    comment = forms.CharField(max_length=5_000, required=False, widget=forms.Textarea({"class": "field", "rows": 3}))
    ticked: forms.ModelMultipleChoiceField = forms.ModelMultipleChoiceField(None, required=False)
    seen = forms.CharField(required=False)
    words = forms.CharField(max_length=500, required=False, widget=forms.TextInput({"class": "field"}))
    worth = PointsField()


@require_safe
@login_required
def queue_page(request: HttpRequest, course: str, lab: str, block: str) -> HttpResponse:
    actor, found, after = signed_in(request), staff_lab(request, course, lab), request.GET.get("after", "")
    start = int(after) if ROW_ID.fullmatch(after) else 0
    last = request.GET.get("last", "")
    last = last if ROW_ID.fullmatch(last) else ""
    if pk := marking.next_to_mark(actor=actor, lab=found, block=block, after=start, now=timezone.now()):
        return redirect(reverse("mark", args=[course, lab, block, pk]) + f"?last={last}" * bool(last))
    context = {"block_id": block, "left": marking.awaiting(actor, found, block).count(), "last": last}
    return render(request, "grading/marked.html", about(request, found) | context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def answer_page(request: HttpRequest, course: str, lab: str, block: str, pk: int) -> HttpResponse:
    actor, found, fault = signed_in(request), staff_lab(request, course, lab), ""
    grade = _grade(found, block, pk)
    attempt, queue = grade.submission.attempt, reverse("marking", args=[course, lab, block])
    seat, rubric = student_for(actor, found.course, attempt.seat_id), found.rubric.filter(block=block)
    given = grade.marks.get(block, {})
    form: Any = MarkForm(request.POST or None, initial={name: given.get(name) for name in ("points", "comment")})
    form.fields["ticked"].queryset, seen = rubric, request.POST.get("seen", given.get("stamp", ""))
    try:
        if form.is_bound and not form.is_valid():
            raise Invalid(first_error(form))
        if form.is_bound and not _changes_rubric(request, found, block, form):
            typed = form.cleaned_data
            if typed["points"] is None and "undo" not in request.POST:
                raise Invalid("Give the points.")
            marking.mark(
                actor=actor,
                lab=found,
                seat=seat,
                submission=pk,
                block=block,
                points=None if "undo" in request.POST else typed["points"],
                comment=typed["comment"],
                ticked=[item.words for item in typed["ticked"]],
                seen=seen,
                now=timezone.now(),
            )
            is_queued = grade.scored[block] is None and "undo" not in request.POST
            return redirect(
                f"{queue}?after={attempt.pk}&last={pk}" if is_queued else reverse("submission", args=[course, pk])
            )
    except (Conflict, Invalid) as refusal:
        fault = str(refusal)
        if isinstance(refusal, Conflict):
            given = (grade := _grade(found, block, pk)).marks.get(block, {})
            seen = given.get("stamp", "")
    ticked = (
        request.POST.getlist("ticked")
        if form.is_bound
        else [str(i.pk) for i in rubric if i.words in given.get("ticked", ())]
    )
    last = request.GET.get("last", "")
    context = {
        "review": next(one for one in review.for_staff(attempts.work_of(attempt), grade) if one["view"]["id"] == block),
        "who": "A student" if found.marks_anonymously else seat.name,
        "is_automatic": grade.scored[block] is not None,
        "rubric": [(item, str(item.pk) in ticked) for item in rubric.all()],
        "left": marking.awaiting(actor, found, block).count(),
        "skip": f"{queue}?after={attempt.pk}&last={pk}",
        "last": ROW_ID.fullmatch(last) and reverse("mark", args=[course, lab, block, last]),
    }
    return render(
        request,
        "grading/mark.html",
        about(request, found) | context | {"form": form, "fault": fault, "given": given, "seen": seen},
    )


def _changes_rubric(request: HttpRequest, lab: Lab, block: str, form: Any) -> bool:
    """These buttons share the mark's form, so that what has been typed survives them."""
    actor, now = signed_in(request), timezone.now()
    if "add" in request.POST:
        rubrics.add_item(
            actor=actor,
            lab=lab,
            block=block,
            words=form.cleaned_data["words"],
            points=form.cleaned_data["worth"],
            now=now,
        )
        form.data = form.data.copy()
        form.data["words"] = form.data["worth"] = ""
    elif ROW_ID.fullmatch(request.POST.get("remove", "")):
        rubrics.remove_item(actor=actor, lab=lab, pk=int(request.POST["remove"]), now=now)
    return "add" in request.POST or "remove" in request.POST


def _grade(lab: Lab, block: str, pk: int) -> Grade:
    events = Grade.objects.oldest_first().filter(
        submission=pk, submission__attempt__lab=lab, submission__attempt__is_trial=False
    )
    if (grade := events.select_related("submission__attempt").last()) and block in grade.scored:
        return grade
    raise NotFound("There is no such answer to mark.")
