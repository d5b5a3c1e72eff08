"""Choosing a dataset for one of a lab's tables, and which of its columns is which."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from courseware.admin.scoped import ROW_ID
from courseware.refusals import Invalid, NotFound
from labs.admin.editor import manuscript_for, page_context
from labs.admin.review import start_review
from labs.authoring import binding, profiles
from labs.versions import document_of


class ColumnsForm(forms.Form):
    brings_rest = forms.BooleanField(label="Also bring the dataset’s other columns", required=False)

    def __init__(self, binder: binding.Binder, data: Any) -> None:
        super().__init__(data, initial={f"column-{name}": key for name, key in binder.guess.items()}, label_suffix="")
        self.rows = []
        for own in profiles.profile(binder.own):
            choices = [("", "Leave it out"), *((key, offer.label) for key, offer in binder.offers[own.name].items())]
            self.fields[f"column-{own.name}"] = forms.ChoiceField(label=own.name, choices=choices, required=False)
            self.rows.append((own, self[f"column-{own.name}"]))

    @property
    def chosen(self) -> dict[str, str]:
        return {own.name: self.cleaned_data[field.name] for own, field in self.rows}


def binding_page(request: HttpRequest, course: str, slug: str) -> HttpResponse:
    found = manuscript_for(request, course, slug)
    if not (live := found.live):
        raise NotFound("Publish the lab first.")
    tables, table, asked = document_of(live).tables, request.GET.get("table", ""), request.GET.get("dataset", "")
    dataset = found.course.datasets.filter(pk=asked).first() if ROW_ID.fullmatch(asked) else None
    context: dict[str, Any] = {"title": f"The data of “{found.lab}”", "datasets": found.course.datasets.all()}
    if (own := request.POST.get("own")) in tables:
        return start_review(request, found, binding.unbound(live, str(own)), "data")
    if table in tables and dataset:
        binder = binding.Binder(live, table, dataset)
        form = ColumnsForm(binder, request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                content = binder.content(form.chosen, brings_rest=form.cleaned_data["brings_rest"], now=timezone.now())
                return start_review(request, found, content, "data")
            except Invalid as refusal:
                form.add_error(None, str(refusal))
        context |= {"form": form, "binder": binder}
    context["tables"] = [(name, one.whole, one.handling.file, live.bindings.get(name)) for name, one in tables.items()]
    return render(request, "admin/labs/binding.html", page_context(request, found) | context)
