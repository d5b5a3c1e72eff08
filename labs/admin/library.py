"""Adding the labs that come with Baserate to a course."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_http_methods

from courseware.models import Course
from courseware.refusals import Refusal
from courseware.roles import signed_in
from courseware.templatetags.look import points
from labs import shipped
from labs.format.document import Document


class LibraryForm(forms.Form):
    course: forms.ModelChoiceField = forms.ModelChoiceField(None)
    labs = forms.MultipleChoiceField(
        choices=lambda: [(slug, _label(lab)) for slug, lab in shipped.labs().items()],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one lab."},
    )


@require_http_methods(["GET", "HEAD", "POST"])
def library_page(request: HttpRequest) -> HttpResponse:
    courses = admin.site.get_model_admin(Course).get_queryset(request)
    first = list(courses[:2])
    form: Any = LibraryForm(request.POST or None, initial={"course": first[0] if len(first) == 1 else None})
    form.fields["course"].queryset = courses
    if form.is_valid():
        given = form.cleaned_data
        try:
            added = shipped.add_labs(
                actor=signed_in(request), course=given["course"], slugs=given["labs"], now=timezone.now()
            )
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"Added to {given['course']}: {', '.join(f'“{lab}”' for lab in added)}.")
            return redirect("admin:labs_lab_changelist")
    context = {**admin.site.each_context(request), "title": "Add ready-made labs", "form": form}
    return render(request, "admin/labs/library.html", context)


def _label(lab: Document) -> str:
    facts = f"About {lab.front.minutes} minutes, for {points(lab.max_score)} points."
    return format_html("<span><b>{}</b> {} <small>{}</small></span>", lab.front.title, lab.summary, facts)
