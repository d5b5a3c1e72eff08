from django.contrib import admin

from courseware.admin.filters import CourseFilter
from courseware.admin.scoped import ScopedAdmin, Section
from courseware.models import AuditEntry


@admin.register(AuditEntry)
class AuditAdmin(ScopedAdmin):
    course_path = "course"
    section, menu_place = Section.SITE, 40
    purpose = "Who changed what, and when: in admin, on the site or by a command."

    fields = ["when", "who", "action", "subject", "particulars", "course"]
    list_display = ["when", "who", "action", "subject", "particulars", "course"]
    list_filter = [CourseFilter]
    list_select_related = ["course", "actor"]
    search_fields = ["action", "subject", "actor__username"]
    search_help_text = "By action, subject or the login of who did it."

    @admin.display(ordering="at")
    def when(self, entry: AuditEntry) -> str:
        return (
            entry.course.local_time(entry.at)
            if entry.course
            else f"{entry.at:%a} {entry.at.day} {entry.at:%b, %H:%M %Z}"
        )

    @admin.display(ordering="actor__username")
    def who(self, entry: AuditEntry) -> str:
        return entry.actor.username if entry.actor else "Command line"

    @admin.display(description="details")
    def particulars(self, entry: AuditEntry) -> str:
        return "; ".join(f"{name.replace('_', ' ')}: {_shown(value)}" for name, value in entry.details.items())


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(map(str, value.values()))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in (None, "") else str(value)
