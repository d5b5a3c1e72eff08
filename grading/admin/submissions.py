from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse

from courseware.admin import links
from courseware.admin.filters import CourseFilter
from courseware.admin.scoped import Link, ScopedAdmin, Section
from courseware.templatetags.look import points
from grading.grades import submitted_work
from grading.models import Grade, Submission
from labs.admin.answers import answers_table
from labs.admin.attempts import person_at
from labs.admin.filters import LabFilter
from labs.attempts import work_of


@admin.register(Submission)
class SubmissionAdmin(ScopedAdmin):
    course_path = "attempt__lab__course"
    never = {"version__is_preview": True}
    section, menu_place = Section.WORK, 31
    purpose = "What was handed in, and its score before any late penalty or scaling."

    fields = ["person", "lab", "course", "which", "handed_in", "score", "frozen_answers"]
    id_lookups = ("attempt",)
    list_display = ["person", "lab", "course", "which", "handed_in", "score", "on_the_site"]
    list_filter = [CourseFilter, LabFilter, "is_automatic"]
    search_fields = ["attempt__seat__name", "attempt__seat__login", "attempt__seat__student_id", "attempt__lab__title"]
    search_help_text = "By name, login, student ID or lab."

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        grade = Grade.objects.oldest_first().filter(submission=OuterRef("pk")).reverse()
        later = Submission.objects.filter(attempt=OuterRef("attempt"), number__gt=OuterRef("number"))
        submissions = super().get_queryset(request).select_related("attempt__seat", "attempt__lab__course")
        return submissions.annotate(
            is_replaced=Exists(later),
            **{name: Subquery(grade.values(name)[:1]) for name in ("score", "max_score", "awaiting_marking")},
        )

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        attempt = Link("Attempt", reverse("admin:labs_attempt_change", args=[row.attempt_id]))
        return [_page(row), attempt, links.gradebook_link(row.attempt.lab.course)]

    @admin.display(ordering="attempt__seat__name")
    def person(self, submission: Submission) -> str:
        return person_at(submission.attempt)

    @admin.display(ordering="attempt__lab__title")
    def lab(self, submission: Submission) -> str:
        return submission.attempt.lab.title

    def course(self, submission: Submission) -> str:
        return submission.attempt.lab.course.title

    @admin.display(description="number", ordering="number")
    def which(self, submission: Any) -> str:
        return f"{submission.number} ({'replaced' if submission.is_replaced else 'latest'})"

    @admin.display(ordering="submitted_at")
    def handed_in(self, submission: Submission) -> str:
        when = submission.attempt.lab.course.local_time(submission.submitted_at)
        return f"{when}, automatically" if submission.is_automatic else when

    @admin.display(ordering="score")
    def score(self, submission: Any) -> str:
        waiting = ", awaiting marking" if submission.awaiting_marking else ""
        return f"{points(submission.score)} out of {points(submission.max_score)}{waiting}"

    def on_the_site(self, submission: Submission) -> str:
        return links.as_html([_page(submission)])

    @admin.display(description="answers")
    def frozen_answers(self, submission: Submission) -> str:
        return answers_table(submitted_work(work_of(submission.attempt), submission), submission.answers)


def _page(submission: Submission) -> Link:
    return Link("Review with keys", reverse("submission", args=[submission.attempt.lab.course.slug, submission.pk]))
