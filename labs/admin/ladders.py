from typing import Any

from django.contrib import admin
from django.db.models import Count, F, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from courseware.admin.filters import CourseFilter
from courseware.admin.scoped import Link, ScopedAdmin, Section
from labs.admin.filters import LabFilter
from labs.models import HintLadder, HintReveal


class VersionFilter(admin.SimpleListFilter):
    title, parameter_name = "version", "published"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("live", "Live"), ("earlier", "Earlier")]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if not self.value():
            return queryset
        narrow = queryset.filter if self.value() == "live" else queryset.exclude
        return narrow(version=F("version__lab__version"))


@admin.register(HintLadder)
class LadderAdmin(ScopedAdmin):
    course_path = "version__lab__course"
    never = {"version__is_preview": True}
    section, menu_place = Section.LABS, 23
    purpose = "Each question’s hints, and how many students saw them. To change one, edit the lab’s text."

    fields = ["lab", "course", "lab_version", "block", "counted", "rungs"]
    list_display = ["block", "lab", "course", "lab_version", "rung_count"]
    list_filter = [CourseFilter, LabFilter, VersionFilter]
    search_fields = ["block", "version__lab__title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        ladders = super().get_queryset(request).select_related("version__lab__course").defer("version__source")
        return ladders.annotate(rung_count=Count("rungs")).order_by("version__lab", "-version__number", "id")

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        return [
            Link(
                "Edit the lab",
                reverse("admin:labs_lab_write", args=[row.version.lab.course.slug, row.version.lab.slug]),
            )
        ]

    @admin.display(ordering="version__lab__title")
    def lab(self, ladder: HintLadder) -> str:
        return ladder.version.lab.title

    def course(self, ladder: HintLadder) -> str:
        return ladder.version.lab.course.title

    @admin.display(description="version")
    def lab_version(self, ladder: HintLadder) -> str:
        return f"{ladder.version.number}{' (live)' * (ladder.version.lab.version_id == ladder.version_id)}"

    @admin.display(description="hints")
    def rung_count(self, ladder: Any) -> int:
        return ladder.rung_count

    @admin.display(description="counts the runs of")
    def counted(self, ladder: HintLadder) -> str:
        return ", ".join(ladder.counts)

    @admin.display(description="hints")
    def rungs(self, ladder: HintLadder) -> str:
        reveals = HintReveal.objects.filter(rung__ladder=ladder, attempt__is_trial=False)
        seen = dict(reveals.values_list("rung").annotate(Count("id")))
        rows = [(rung, seen.get(rung.pk, 0)) for rung in ladder.rungs.all()]
        return render_to_string("admin/parts/rungs.html", {"rows": rows})
