"""Beginning a lab, from a title or from a file."""

from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.text import slugify

from courseware.admin.pages import CourseForm
from courseware.refusals import Refusal
from courseware.roles import signed_in
from labs.authoring import drafting, samples
from labs.format.parser import MAX_BYTES, decode
from labs.notebooks import adding, exports


class NewLabForm(CourseForm):
    title = forms.CharField(max_length=200, required=False)
    file = forms.FileField(
        label="Or a file", required=False, help_text="A lab’s Markdown, or an exported notebook’s zip."
    )
    slug = forms.CharField(
        required=False,
        help_text="Its name in addresses and grades, which cannot change. By default, from the title or the file.",
    )

    @property
    def has_notebook(self) -> bool:
        return bool(file := self.cleaned_data["file"]) and file.name.lower().endswith(".zip")

    def clean(self) -> None:
        if (
            not self.errors
            and not self.has_notebook
            and bool(self.cleaned_data["title"]) == bool(self.cleaned_data["file"])
        ):
            raise forms.ValidationError("Give a title, or else choose a file, which has its own.")


def new_lab_page(request: HttpRequest) -> HttpResponse:
    form = NewLabForm(request)
    if form.is_valid():
        given: dict[str, Any] = form.cleaned_data
        course, title, file = given["course"], given["title"], given["file"]
        slug = given["slug"] or slugify(title or PurePath(file.name).stem)[:64]
        try:
            lab = {"actor": signed_in(request), "course": course, "slug": slug, "now": timezone.now()}
            if form.has_notebook:
                adding.begin(**lab, title=title, name=file.name, data=file.read(exports.MAX_BYTES + 1))
            else:
                drafting.begin(**lab, source=samples.starter(title) if title else decode(file.read(MAX_BYTES + 1)))
            return redirect("admin:labs_lab_write", course.slug, slug)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    context = {**admin.site.each_context(request), "title": "Add a lab", "form": form, "action": "Start writing"}
    purpose = "It begins as a draft, which students do not see until you publish it."
    return render(request, "admin/form_page.html", context | {"purpose": purpose})
