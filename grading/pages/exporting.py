from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from courseware import spreadsheets, uploads
from courseware.models import Course
from courseware.refusals import Invalid, TooLarge
from courseware.roles import STAFF, Actor, course_for, sections_seen_by, signed_in
from grading import exports, gradebook
from grading.exports import filling
from grading.exports.cells import MISSING, Sheet
from grading.pages.staff import first_error

LISTED = 200


class ExportForm(forms.Form):
    layout = forms.ChoiceField(
        choices=[(name, layout.label) for name, layout in exports.LAYOUTS.items()], required=False
    )
    labs = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    section = forms.ChoiceField(required=False)
    missing = forms.ChoiceField(label="Where a student has no grade", choices=MISSING, required=False)
    excel = forms.BooleanField(required=False)
    by_lab = forms.BooleanField(required=False)

    def __init__(self, actor: Actor, course: Course, data: Any) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        fields["labs"].choices = lambda: course.labs.values_list("slug", "title")
        fields["section"].choices = lambda: [("", "All"), *sections_seen_by(actor, course).values_list("name", "name")]
        for name in ("layout", "section", "missing"):
            fields[name].widget.attrs["class"] = "field"

    @property
    def asked(self) -> dict[str, Any]:
        if not self.is_valid():
            raise Invalid(first_error(self))
        return {name: value for name, value in self.cleaned_data.items() if value}


@require_safe
@login_required
def grades_file(request: HttpRequest, course: str) -> HttpResponse:
    found = course_for(actor := signed_in(request), course, *STAFF)
    return exports.export_grades(
        actor=actor, course=found, now=timezone.now(), **ExportForm(actor, found, request.GET).asked
    ).response()


@require_safe
@login_required
def export_page(request: HttpRequest, course: str) -> HttpResponse:
    """Says who a file would leave out, before it is downloaded."""
    found = course_for(actor := signed_in(request), course, *STAFF)
    form = ExportForm(actor, found, request.GET)
    context: dict[str, Any] = {"course": found, "form": form}
    if layout := form.asked.get("layout"):
        book = exports.book_for(actor, found, layout, form.asked.get("labs", ()), form.asked.get("section", ""))
        sheet = Sheet(book, form.asked.get("missing", "skip"))
        if exports.LAYOUTS[layout].is_for_lms:
            list(exports.LAYOUTS[layout].rows(sheet))
        context |= {"book": book, "layout": exports.LAYOUTS[layout], "left_out": sheet.left_out, "listed": LISTED}
    return render(request, "grading/export.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def fill_page(request: HttpRequest, course: str) -> HttpResponse:
    found = course_for(actor := signed_in(request), course, *STAFF)
    context: dict[str, Any] = {"course": found, "listed": LISTED}
    try:
        if request.method == "POST":
            ticket, name, data = uploads.held_file(request)
            file, labs = filling.LmsFile(data), gradebook.labs_of(found)
            offered = {str(place): place for place in file.columns}
            chosen = {
                lab: file.guess(lab) if request.FILES else offered.get(request.POST.get(f"lab-{lab.pk}", ""))
                for lab in labs
            }
            context |= {"ticket": ticket, "name": name, "columns": file.columns.items(), "chosen": chosen.items()}
            places = {lab: place for lab, place in chosen.items() if place is not None}
            context["filled"] = filled = filling.fill(actor=actor, course=found, file=file, places=places)
            if "download" in request.POST:
                if not places:
                    raise Invalid("Choose a column for at least one lab.")
                filling.record_download(actor, found, places, timezone.now())
                return spreadsheets.attachment(filled.content, "application/octet-stream", f"filled-{name}")
    except (Invalid, TooLarge) as refusal:
        context["fault"] = str(refusal)
    return render(request, "grading/fill.html", context)
