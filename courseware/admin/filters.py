"""Filters beside a list. Django's own filter on a foreign key would name the rows of every course."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from courseware.models import Section
from courseware.roles import courses_taught_by, signed_in


class ChoiceOfRows(admin.SimpleListFilter):
    """`lookups` sets `path`, and offers ids. An id that it did not offer matches nothing."""

    path: str

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if self.value() is None:
            return queryset
        is_offered = self.value() in dict(self.lookup_choices)
        return queryset.filter(**{self.path: self.value()}) if is_offered else queryset.none()


class CourseFilter(ChoiceOfRows):
    title = parameter_name = "course"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.path = model_admin.course_path
        return [(str(course.pk), course.title) for course in courses_taught_by(signed_in(request))]


class SectionFilter(ChoiceOfRows):
    title = parameter_name = path = "section"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        sections = Section.objects.filter(course__in=courses_taught_by(signed_in(request))).select_related("course")
        return [(str(section.pk), f"{section} ({section.course.slug})") for section in sections]
