from functools import cache
from textwrap import wrap
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from courseware.admin import links
from courseware.admin.scoped import Link, Section
from courseware.admin.writing import WritingAdmin
from courseware.courses import save_course, set_join_code
from courseware.models import Course, Role
from courseware.roles import signed_in


@cache
def _time_zones() -> list[tuple[str, str]]:
    # Some systems list these two beside the real zones.
    names = sorted(available_timezones() - {"Factory", "localtime"})
    return [(name, name.replace("_", " ")) for name in names]


class CourseForm(forms.ModelForm):
    time_zone = forms.ChoiceField(choices=_time_zones, initial="UTC", help_text="The course shows every time in it.")
    has_code = forms.BooleanField(
        label="Anyone with the course code may join",
        required=False,
        help_text="Ticking it makes a new code. Whoever joins with it gets a new student’s seat, with no ID.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["has_code"] = bool(self.instance.join_code)


class CourseAdmin(WritingAdmin):
    """`grading` registers it, after adding the pages that need every app."""

    course_path = "pk"
    section, menu_place = Section.CLASS, 10
    purpose = "A course’s title, time zone and joining code, and copying it for next term."
    form_note = "After saving, give the course an instructor under Enrolments."

    form = CourseForm
    fields = ["title", "slug", "summary", "time_zone", "tas_extend", "has_code", "code"]
    list_display = ["title", "slug", "time_zone", "students", "on_the_site"]
    search_fields = ["title", "slug"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        students = Count("seats", filter=Q(seats__role=Role.STUDENT, seats__dropped=False))
        courses = super().get_queryset(request).order_by("title", "slug")
        return courses.annotate(students=students, has_seat=links.has_seat(signed_in(request), "pk"))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return signed_in(request).is_superuser

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["code"] if signed_in(request).is_superuser else ["slug", "code"]

    def store(self, request: HttpRequest, form: Any) -> Course:
        if not form.has_changed():
            return form.instance
        course = save_course(actor=signed_in(request), course=form.instance, now=timezone.now())
        if "has_code" in form.changed_data:
            set_join_code(
                actor=signed_in(request), course=course, is_on=form.cleaned_data["has_code"], now=timezone.now()
            )
        return course

    @admin.display(description="course code")
    def code(self, course: Course) -> str:
        return (
            f"{'-'.join(wrap(course.join_code, 4))}, to be typed at {reverse('join')}" if course.join_code else "None"
        )

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        enrol = [] if row.has_seat else [links.enrol_yourself_link("see the course page", signed_in(request), row)]
        return [*enrol, *_pages(row), links.admin_link("Enrolments", "courseware_enrollment_changelist", course=row.pk)]

    @admin.display(ordering="students")
    def students(self, course: Any) -> int:
        return course.students

    def on_the_site(self, course: Any) -> str:
        return links.as_html(_pages(course))


def _pages(course: Any) -> list[Link]:
    page = [Link("Course page", reverse("course", args=[course.slug]))] if course.has_seat else []
    return [*page, links.gradebook_link(course)]
