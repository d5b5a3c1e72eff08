"""What the pages for staff share."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest

from courseware.models import Course, Enrollment, Role
from courseware.roles import STAFF, has_role, sections_seen_by, signed_in, students_seen_by
from labs import attempts
from labs.models import Lab


class PointsField(forms.DecimalField):
    widget = forms.TextInput({"inputmode": "decimal", "size": 6, "class": "field", "autocomplete": "off"})

    def __init__(self, **options: Any) -> None:
        super().__init__(max_digits=8, decimal_places=2, required=False, **options)

    def to_python(self, value: Any) -> Any:
        return super().to_python((value or "").strip().replace(",", "."))


def staff_lab(request: HttpRequest, course: str, lab: str, *roles: Role) -> Lab:
    return attempts.lab_for(signed_in(request), attempts.Address(course, lab), *roles or STAFF)


def about(request: HttpRequest, lab: Lab) -> dict[str, Any]:
    """What templates/grading/staff.html needs."""
    return {
        "course": lab.course,
        "lab": lab,
        "is_instructor": has_role(signed_in(request), lab.course, Role.INSTRUCTOR),
    }


def chosen_students(request: HttpRequest, course: Course) -> tuple[QuerySet[Enrollment], dict[str, Any]]:
    """The person's students, in the address's `section` if it has one, and what grading/sections.html needs."""
    actor = signed_in(request)
    students, sections = students_seen_by(actor, course), list(sections_seen_by(actor, course))
    chosen = next((section for section in sections if str(section.pk) == request.GET.get("section")), None)
    return students.filter(section=chosen) if chosen else students, {"sections": sections, "section": chosen}


def first_error(form: forms.BaseForm) -> str:
    name, errors = next(iter(form.errors.items()))
    return f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0])
