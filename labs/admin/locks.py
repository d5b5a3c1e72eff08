from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from courseware.admin.filters import CourseFilter
from courseware.admin.scoped import Section
from courseware.admin.writing import WritingAdmin
from courseware.roles import signed_in
from labs.admin.filters import LabFilter
from labs.admin.rule_forms import RuleForm
from labs.locks import extensions_outlasting, lock_lab, unlock_lab
from labs.models import Lock


class LockForm(RuleForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["reason"].help_text = "Students see this."


@admin.register(Lock)
class LockAdmin(WritingAdmin):
    course_path = "lab__course"
    section, menu_place = Section.LABS, 22
    purpose = "Close a lab for the class, a section or one student, or open it again."
    form_note = (
        "Locking hands in the draft of each student who has not handed in, and unlocking does not take that back. "
        "Students can still read the lab and their work. If its scores are released, the lock also shows them the "
        "keys, which makes their answers final."
    )
    delete_label = "Unlock"
    delete_note = "Work can go on, unless another lock covers it. What was handed in stays handed in."

    actions = ["unlock"]
    form = LockForm
    list_display = ["lab", "locked_for", "course", "reason", "since"]
    list_filter = [CourseFilter, LabFilter]
    list_select_related = ["lab__course", "seat", "section"]
    search_fields = ["lab__title", "seat__name", "seat__login", "reason"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*self.get_readonly_fields(request, obj), "reason"] if obj else ["lab", "section", "seat", "reason"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["lab", "course", "locked_for", "since"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def store(self, request: HttpRequest, form: Any) -> Lock:
        lock = form.instance
        if not form.has_changed() and lock.pk:
            return lock
        lab, now = lock.lab, timezone.now()
        lock = lock_lab(
            actor=signed_in(request), lab=lab, seat=lock.seat, section=lock.section, reason=lock.reason, now=now
        )
        if not lock.seat and (outlasting := extensions_outlasting(lab, lock.section, now)):
            self.message_user(request, outlasting, messages.WARNING)
        return lock

    def delete_model(self, request: HttpRequest, obj: Lock) -> None:
        unlock_lab(actor=signed_in(request), lab=obj.lab, seat=obj.seat, section=obj.section, now=timezone.now())

    @admin.action(description="Unlock", permissions=["delete"])
    def unlock(self, request: HttpRequest, locks: QuerySet[Lock]) -> None:
        for lock in locks:
            self.delete_model(request, lock)
        self.message_user(request, f"Unlocked: {'; '.join(map(str, locks))}.")

    @admin.display(description="for", ordering="seat__name")
    def locked_for(self, lock: Lock) -> str:
        return str(lock.seat or lock.section or "The whole class")

    @admin.display(ordering="lab__course__title")
    def course(self, lock: Lock) -> str:
        return lock.lab.course.title

    @admin.display(ordering="made_at")
    def since(self, lock: Lock) -> str:
        return lock.lab.course.local_time(lock.made_at)
