from typing import Any

from django import forms
from django.db.models import QuerySet

from courseware.models import Role


class RuleForm(forms.ModelForm):
    """Offers labs, sections and students course by course."""

    taken = "The lab is already locked for {}."

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        if seat := fields.get("seat"):
            seat.queryset = seat.queryset.filter(role=Role.STUDENT, dropped=False)
        for name, empty in {"lab": "Choose a lab", "section": "Every section", "seat": "Every student"}.items():
            if field := fields.get(name):
                field.choices = [("", empty), *_by_course(field.queryset)]

    def clean(self) -> None:
        scope = {name: self.cleaned_data.get(name) for name in ("lab", "section", "seat")}
        if not self.instance.pk and not self.errors and type(self.instance).objects.filter(**scope).exists():
            self.add_error(
                None, self.taken.format("that student" if scope["seat"] else scope["section"] or "the class")
            )


def _by_course(rows: QuerySet) -> list[tuple[str, list[tuple[int, str]]]]:
    groups: dict[str, list[tuple[int, str]]] = {}
    for row in rows.select_related("course"):
        groups.setdefault(f"{row.course} ({row.course.slug})", []).append((row.pk, str(row)))
    return sorted(groups.items())
