"""Importing a roster: choose a file, look over what it would do, then apply it."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from courseware import uploads
from courseware.admin import links
from courseware.admin.pages import CourseForm
from courseware.refusals import Refusal
from courseware.roles import signed_in
from courseware.rosters import columns, importing, reading

LISTED = 1_000


class ColumnsForm(forms.Form):
    """A column is sent as its place, because a browser can change the spaces in a name."""

    def __init__(self, names: list[str], data: Any) -> None:
        guess = {field: names.index(name) for field, name in columns.guess(names).items()}
        super().__init__(data, initial=guess, label_suffix="")
        self.names = names
        for field, label in columns.FIELDS.items():
            choices = [("", "Not in the file"), *enumerate(names)]
            self.fields[field] = forms.ChoiceField(label=label, choices=choices, required=False)

    @property
    def mapping(self) -> dict[str, str]:
        return (
            {field: place and self.names[int(place)] for field, place in self.cleaned_data.items()}
            if self.is_valid()
            else {}
        )


def roster_page(request: HttpRequest) -> HttpResponse:
    form = CourseForm(request)
    context = {**admin.site.each_context(request), "title": "Import a roster", "form": form, "listed": LISTED}
    if form.is_valid():
        actor, course = signed_in(request), form.cleaned_data["course"]
        try:
            context["ticket"], context["file_name"], data = uploads.held_file(request)
            table = reading.table_of(data)
            context["columns"] = chosen = ColumnsForm(table.names, None if request.FILES else request.POST)
            roster = reading.roster_in(table, chosen.mapping)
            context["plan"] = importing.plan_for(actor=actor, course=course, roster=roster)
            if "apply" in request.POST:
                drop, stamp = "drop" in request.POST, request.POST["apply"] or "none"
                plan = importing.import_roster(
                    actor=actor, course=course, roster=roster, drop_missing=drop, previewed=stamp, now=timezone.now()
                )
                uploads.forget(request)
                counts = f"{len(plan.added)} added, {len(plan.changed)} changed, {len(plan.missing) * drop} dropped."
                messages.success(request, f"{counts} Next, use “Invite” to get the new students their links.")
                return redirect(links.admin_link("", "courseware_enrollment_changelist", course=course.pk).url)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "admin/courseware/roster.html", context)
