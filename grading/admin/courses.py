"""A course's pages for next term: copying it, and its content as an archive."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone

from analytics import waiting
from analytics.jobs.errands import Progress
from courseware import spreadsheets
from courseware.admin import links
from courseware.admin.courses import CourseAdmin
from courseware.admin.scoped import Link
from courseware.models import Course, Role, User, validate_slug
from courseware.refusals import Refusal
from courseware.roles import course_for, signed_in
from grading.bundles import archives, installing

PAGES = {"copy": "Copy for next term", "export": "Export its content", "import": "Import content"}
PURPOSES = {
    "copy": "The copy has this course’s labs, drafts, datasets, rubrics, sections, dates and instructors. "
    "It has no students, assistants, work, locks or extensions.",
    "export": "The archive holds this course’s labs with their keys, drafts, datasets, rubrics, sections and dates. "
    "It holds no roster and no work.",
    "import": "Add an exported course’s content to this one. Every lab is checked, and if one fails nothing is added.",
}


class ShiftForm(forms.Form):
    days = forms.IntegerField(
        label="Move dates by",
        initial=0,
        min_value=-installing.MAX_DAYS,
        max_value=installing.MAX_DAYS,
        help_text="Days. 364 is a year later, on the same weekdays. Times of day stay as they are.",
    )


class CopyForm(ShiftForm):
    field_order = ["title", "slug"]

    title = forms.CharField(max_length=200)
    slug = forms.CharField(max_length=64, validators=[validate_slug], help_text="The copy’s name in addresses.")

    def clean_slug(self) -> str:
        if Course.objects.filter(slug=self.cleaned_data["slug"]).exists():
            raise forms.ValidationError("Another course has that slug.")
        return self.cleaned_data["slug"]


class ImportForm(ShiftForm):
    field_order = ["file"]

    file = forms.FileField(label="Archive")

    def clean_file(self) -> bytes:
        try:
            archives.unzipped(data := self.cleaned_data["file"].read(archives.MAX_BYTES + 1))
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return data


def copy_page(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(actor := signed_in(request), slug, Role.INSTRUCTOR)
    if done := waiting.finished(request):
        return _done(request, done, "This is the copy. Look over its dates, then import its roster.")
    if (form := CopyForm(request.POST or None, initial={"title": course.title, "days": 364})).is_valid():
        return waiting.start_and_wait(request, "Copying", copy, actor=actor.pk, course=slug, **form.cleaned_data)
    return _page(request, course, "copy", form, "Copy it")


def export_page(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(actor := signed_in(request), slug, Role.INSTRUCTOR)
    if request.method == "POST":
        data = archives.export_course(actor=actor, course=course, now=timezone.now())
        return spreadsheets.attachment(data, "application/zip", f"{slug}.zip")
    return _page(request, course, "export", forms.Form(), "Download")


def import_page(request: HttpRequest, slug: str) -> HttpResponse:
    course = course_for(actor := signed_in(request), slug, Role.INSTRUCTOR)
    if done := waiting.finished(request):
        return _done(request, done, "The content is imported.")
    if (form := ImportForm(request.POST or None, request.FILES or None)).is_valid():
        return waiting.start_and_wait(request, "Importing", take_in, actor=actor.pk, course=slug, **form.cleaned_data)
    return _page(request, course, "import", form, "Import")


def copy(*, progress: Progress, actor: int, course: str, **given: Any) -> dict[str, Any]:
    found = course_for(user := User.objects.get(pk=actor), course, Role.INSTRUCTOR)
    return {
        "course": installing.copy_course(actor=user, course=found, progress=progress, now=timezone.now(), **given).pk
    }


def take_in(*, progress: Progress, actor: int, course: str, file: bytes, days: int) -> dict[str, Any]:
    found, bundle = course_for(user := User.objects.get(pk=actor), course, Role.INSTRUCTOR), archives.unzipped(file)
    installing.import_bundle(actor=user, course=found, bundle=bundle, days=days, progress=progress, now=timezone.now())
    return {"course": found.pk}


def _done(request: HttpRequest, done: dict[str, Any], message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(links.admin_link("", "labs_lab_changelist", course=done["course"]).url)


def _page(request: HttpRequest, course: Course, name: str, form: forms.Form, action: str) -> HttpResponse:
    context = {"title": f"{course}: {PAGES[name].lower()}", "purpose": PURPOSES[name], "form": form, "action": action}
    return render(request, "admin/form_page.html", admin.site.each_context(request) | context)


@admin.register(Course)
class WholeCourseAdmin(CourseAdmin):
    def get_urls(self) -> list[Any]:
        pages = zip(PAGES, map(self.admin_site.admin_view, (copy_page, export_page, import_page)), strict=True)
        own = [path(f"{name}/<slug:slug>/", page, name=f"courseware_course_{name}") for name, page in pages]
        return [*own, *super().get_urls()]

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        own = [
            Link(label, reverse(f"admin:courseware_course_{name}", args=[row.slug])) for name, label in PAGES.items()
        ]
        return [*super().links(request, row), *own]
