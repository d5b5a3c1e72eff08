"""What admin's own pages, those that are not a list or a row, have in common."""

from typing import Any

from django import forms
from django.http import HttpRequest

from courseware.roles import courses_taught_by, signed_in


class CourseForm(forms.Form):
    course: forms.ModelChoiceField = forms.ModelChoiceField(None)

    def __init__(self, request: HttpRequest) -> None:
        courses = courses_taught_by(signed_in(request))
        first = list(courses[:2])
        super().__init__(
            request.POST or None,
            request.FILES or None,
            initial={"course": first[0] if len(first) == 1 else request.GET.get("course")},
        )
        field: Any = self.fields["course"]
        field.queryset = courses
