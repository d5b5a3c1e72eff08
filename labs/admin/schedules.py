from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from courseware.admin.filters import CourseFilter
from courseware.admin.scoped import ROW_ID, Section
from courseware.admin.writing import WritingAdmin
from courseware.local_times import LocalTimeField, localise, on_the_clock
from courseware.roles import signed_in
from labs.access import TIMES
from labs.admin.filters import LabFilter
from labs.admin.rule_forms import RuleForm
from labs.models import Schedule
from labs.schedules import set_dates


class ScheduleForm(RuleForm):
    taken = "The lab already has dates for {}. Change those instead."

    opens_at = LocalTimeField(
        label="Opens", required=False, help_text="Until then, students see only its title and dates."
    )
    due_at = LocalTimeField(label="Due", required=False, help_text="Work that is handed in after this is late.")
    closes_at = LocalTimeField(
        label="Closes",
        required=False,
        help_text="Waiting drafts are handed in then. Leave it empty to close when it is due.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            course = self.instance.lab.course
            for name in TIMES:
                self.initial[name] = on_the_clock(getattr(self.instance, name), course)
                self.fields[name].label = f"{self.fields[name].label} ({course.time_zone})"

    def clean(self) -> None:
        super().clean()
        if lab := self.instance.lab if self.instance.pk else self.cleaned_data.get("lab"):
            localise(self, lab.course, self.instance)
        if not self.errors and not any(self.cleaned_data[name] for name in TIMES):
            self.add_error(None, "Give at least one time.")


@admin.register(Schedule)
class ScheduleAdmin(WritingAdmin):
    course_path = "lab__course"
    section, menu_place = Section.LABS, 21
    purpose = "When each lab opens, is due and closes, for the class or for a section."
    form_note = "Times are in the course’s time zone. A section takes any that you leave empty from the class."
    delete_label = "Remove these dates"
    delete_note = "A section goes back to the class’s dates, and a class with no dates is open until it is locked."

    form = ScheduleForm
    list_display = ["lab", "set_for", "course", "opens", "due", "closes"]
    list_filter = [CourseFilter, LabFilter]
    list_select_related = ["lab__course", "section"]
    ordering = ["lab__course", "lab__position", "lab", "section__name"]
    search_fields = ["lab__title", "section__name"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["lab", "set_for" if obj else "section", *TIMES]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["lab", "set_for"] if obj else []

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """A lab's own link leads to the class's dates, if it has them."""
        lab = request.GET.get("lab", "")
        if ROW_ID.fullmatch(lab) and (dates := self.rows_for(request).filter(lab=lab, section=None).first()):
            return redirect("admin:labs_schedule_change", dates.pk)
        return super().add_view(request, form_url, extra_context)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is not None

    def store(self, request: HttpRequest, form: Any) -> Schedule:
        row, times = form.instance, {name: form.cleaned_data[name] for name in TIMES}
        return set_dates(actor=signed_in(request), lab=row.lab, section=row.section, **times, now=timezone.now())

    def delete_model(self, request: HttpRequest, obj: Schedule) -> None:
        set_dates(actor=signed_in(request), lab=obj.lab, section=obj.section, now=timezone.now())

    @admin.display(description="for")
    def set_for(self, row: Schedule) -> str:
        return str(row.section or "The whole class")

    def course(self, row: Schedule) -> str:
        return row.lab.course.title

    def opens(self, row: Schedule) -> str | None:
        return row.lab.course.local_time(row.opens_at) if row.opens_at else None

    def due(self, row: Schedule) -> str | None:
        return row.lab.course.local_time(row.due_at) if row.due_at else None

    def closes(self, row: Schedule) -> str | None:
        return row.lab.course.local_time(row.closes_at) if row.closes_at else None
