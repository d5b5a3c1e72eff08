"""Adding the labs that come with Baserate to a course."""

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.html import format_html

from courseware.admin.pages import CourseForm
from courseware.local_times import LocalTimeField, localise
from courseware.refusals import Refusal
from courseware.roles import signed_in
from courseware.templatetags.look import points
from labs import shipped
from labs.format.document import Document


class LibraryForm(CourseForm):
    opens_at = LocalTimeField(label="Opens", required=False)
    labs = forms.MultipleChoiceField(
        choices=lambda: [(slug, _label(lab)) for slug, lab in shipped.labs().items()],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one lab."},
    )

    def clean(self) -> None:
        if course := self.cleaned_data.get("course"):
            localise(self, course)


def library_page(request: HttpRequest) -> HttpResponse:
    form = LibraryForm(request)
    if form.is_valid():
        given = form.cleaned_data
        try:
            added = shipped.add_labs(
                actor=signed_in(request),
                course=given["course"],
                slugs=given["labs"],
                opens_at=given["opens_at"],
                now=timezone.now(),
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
