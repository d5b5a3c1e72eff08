"""The page for labs, with the actions that need grades."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from courseware.roles import signed_in
from grading.release import release_scores, withhold_scores
from labs.admin.labs import LabAdmin, titles
from labs.models import Lab


@admin.register(Lab)
class GradedLabAdmin(LabAdmin):
    actions = [*LabAdmin.actions, "release", "withhold"]
    list_display = [*LabAdmin.list_display[:-1], "scores", LabAdmin.list_display[-1]]

    @admin.action(description="Release scores and keys", permissions=["change"])
    def release(self, request: HttpRequest, labs: QuerySet) -> None:
        for lab in labs:
            if not lab.released_at:
                release_scores(actor=signed_in(request), lab=lab, now=timezone.now())
                self.log_change(request, lab, "Released scores.")
        self.message_user(request, f"Scores are released for {titles(labs)}.")
        if still_open := [lab for lab in labs if not self.locked(lab).startswith(("Locked", "Closed"))]:
            warning = f"Still open: {titles(still_open)}. A student sees their score once the lab has closed for them."
            self.message_user(request, warning, messages.WARNING)

    @admin.action(description="Withhold scores and keys", permissions=["change"])
    def withhold(self, request: HttpRequest, labs: QuerySet) -> None:
        for lab in labs:
            if lab.released_at:
                withhold_scores(actor=signed_in(request), lab=lab, now=timezone.now())
                self.log_change(request, lab, "Withheld scores.")
        self.message_user(request, f"Scores are withheld for {titles(labs)}. Answers whose key was shown stay final.")

    @admin.display(ordering="released_at")
    def scores(self, lab: Any) -> str:
        return "Released" if lab.released_at else "Withheld"
