from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from courseware.admin import links
from courseware.admin.filters import CourseFilter
from courseware.admin.scoped import Link, ScopedAdmin, Section
from labs.admin.answers import answers_table, described
from labs.admin.filters import LabFilter
from labs.attempts import work_of
from labs.format.text import plain
from labs.models import Attempt


@admin.register(Attempt)
class AttemptAdmin(ScopedAdmin):
    course_path = "lab__course"
    never = {"version__is_preview": True}
    section, menu_place = Section.WORK, 30
    purpose = "Work as it stands now: each person’s draft answers, runs and hints."

    fieldsets = [
        (None, {"fields": ["person", "lab", "course", "lab_version", "started", "last_saved"]}),
        ("Work", {"fields": ["draft", "answers_set_aside", "run_list", "hints_seen"]}),
    ]
    id_lookups = ("seat",)
    list_display = ["person", "lab", "course", "lab_version", "started", "last_saved"]
    list_filter = [CourseFilter, LabFilter, "is_trial"]
    search_fields = ["seat__name", "seat__login", "seat__student_id", "lab__title"]
    search_help_text = "By name, login, student ID or lab."

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).select_related("seat", "lab__course", "version").defer("version__source")

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        return [links.admin_link("Submissions", "grading_submission_changelist", attempt=row.pk)]

    @admin.display(ordering="seat__name")
    def person(self, attempt: Attempt) -> str:
        return person_at(attempt)

    @admin.display(ordering="lab__course__title")
    def course(self, attempt: Attempt) -> str:
        return attempt.lab.course.title

    @admin.display(description="version", ordering="version__number")
    def lab_version(self, attempt: Attempt) -> str:
        return f"{attempt.version.number}{' (live)' * (attempt.lab.version_id == attempt.version_id)}"

    @admin.display(ordering="started_at")
    def started(self, attempt: Attempt) -> str:
        return attempt.lab.course.local_time(attempt.started_at)

    @admin.display(ordering="saved_at")
    def last_saved(self, attempt: Attempt) -> str:
        return attempt.lab.course.local_time(attempt.saved_at) if attempt.saved_at else "Nothing saved"

    @admin.display(description="answers")
    def draft(self, attempt: Attempt) -> str:
        return answers_table(work_of(attempt), attempt.answers)

    @admin.display(description="set aside by a move")
    def answers_set_aside(self, attempt: Attempt) -> str:
        rows = [(one["block"], "Not in this version", one["value"]) for one in attempt.set_aside]
        return render_to_string("admin/parts/answers.html", {"rows": rows})

    @admin.display(description="runs")
    def run_list(self, attempt: Attempt) -> str:
        work, local_time = work_of(attempt), attempt.lab.course.local_time
        rows = [
            (run, described(work, run.block, run.value), plain(run.feedback), local_time(run.at))
            for run in attempt.runs.select_related("version").defer("version__source").order_by("id")
        ]
        return render_to_string("admin/parts/runs.html", {"rows": rows})

    def hints_seen(self, attempt: Attempt) -> str:
        reveals = attempt.reveals.select_related("rung__ladder").order_by("id")
        rows = [(reveal.rung, attempt.lab.course.local_time(reveal.at)) for reveal in reveals]
        return render_to_string("admin/parts/reveals.html", {"rows": rows})


def person_at(attempt: Attempt) -> str:
    """Whose work it is, marked where it is not in the gradebook."""
    mark = " · staff trial" if attempt.is_trial else " · dropped" if attempt.seat.dropped else ""
    mark = " · practice" if attempt.is_practice else mark
    return f"{attempt.seat}{mark}"
