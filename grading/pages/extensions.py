from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from courseware.local_times import LocalTimeField, localise
from courseware.refusals import Invalid
from courseware.roles import signed_in
from grading.pages.staff import about, chosen_students, first_error, staff_lab
from labs.models import Extension, Lab
from labs.schedules import extend, may_extend


class ExtensionForm(forms.Form):
    seats: forms.ModelMultipleChoiceField = forms.ModelMultipleChoiceField(
        None, label="Students", error_messages={"required": "Tick at least one."}
    )
    due_at = LocalTimeField(label="Due", required=False)
    closes_at = LocalTimeField(label="Closes", required=False)
    reason = forms.CharField(max_length=200, required=False)

    def __init__(self, lab: Lab, students: Any, data: Any) -> None:
        super().__init__(data)
        self.lab = lab
        fields: dict[str, Any] = self.fields
        fields["seats"].queryset = students
        for field in fields.values():
            field.widget.attrs["class"] = "field"

    def clean(self) -> None:
        localise(self, self.lab.course)
        if (
            "end" not in self.data
            and not self.errors
            and not (self.cleaned_data["due_at"] or self.cleaned_data["closes_at"])
        ):
            self.add_error("due_at", "Give the new time.")


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def extensions_page(request: HttpRequest, course: str, lab: str) -> HttpResponse:
    actor, found = signed_in(request), staff_lab(request, course, lab)
    students, context = chosen_students(request, found.course)
    form = ExtensionForm(found, students, request.POST or None)
    if form.is_valid():
        given = {"seats": list(form.cleaned_data["seats"])} if "end" in request.POST else form.cleaned_data
        try:
            extend(actor=actor, lab=found, now=timezone.now(), **given)
        except Invalid as refusal:
            form.add_error(None, str(refusal))
        else:
            count = len(given["seats"])
            messages.success(
                request, f"{count} extension{'s' * (count > 1)} {'ended' if 'end' in request.POST else 'granted'}."
            )
            shown = found.attempts.filter(seat__in=given["seats"], is_trial=False).exclude(keys_shown=[])
            if "end" not in request.POST and (names := list(shown.values_list("seat__name", flat=True))):
                messages.warning(request, f"These have seen the keys, so those answers stay final: {'; '.join(names)}.")
            return redirect(request.get_full_path())
    when, ticked = found.course.local_time, request.POST.getlist("seats") or request.GET.getlist("seat")
    granted = {
        e.seat_id: (e.due_at and when(e.due_at), e.closes_at and when(e.closes_at), e.reason)
        for e in Extension.objects.filter(lab=found)
    }
    rows = [
        (pk, name, section or "", str(pk) in ticked, granted.get(pk))
        for pk, name, section in students.values_list("pk", "name", "section__name")
    ]
    context |= {"form": form, "fault": form.errors and first_error(form), "may_extend": may_extend(actor, found.course)}
    context["rows"] = sorted(rows, key=lambda row: (not row[3], not row[4]))
    return render(request, "grading/extensions.html", about(request, found) | context)
