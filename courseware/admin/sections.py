from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from courseware import models
from courseware.admin.filters import CourseFilter
from courseware.admin.scoped import Section
from courseware.admin.writing import WritingAdmin
from courseware.roles import signed_in
from courseware.seats import save_section


@admin.register(models.Section)
class SectionAdmin(WritingAdmin):
    course_path = "course"
    section, menu_place = Section.CLASS, 12
    purpose = "Parts of a class, with their own dates, locks and teaching assistants. A roster makes them too."

    fields = ["course", "name"]
    list_display = ["name", "course", "students"]
    list_filter = [CourseFilter]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        students = Count("seats", filter=Q(seats__role=models.Role.STUDENT, seats__dropped=False))
        return (
            super()
            .get_queryset(request)
            .select_related("course")
            .annotate(students=students)
            .order_by("course", "name")
        )

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["course"] if obj else []

    def store(self, request: HttpRequest, form: Any) -> models.Section:
        return save_section(actor=signed_in(request), section=form.instance, now=timezone.now())

    @admin.display(ordering="students")
    def students(self, section: Any) -> int:
        return section.students
