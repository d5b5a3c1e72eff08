from copy import copy
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from courseware import invitations
from courseware.admin import links
from courseware.admin.filters import CourseFilter
from courseware.admin.scoped import Link, Section
from courseware.admin.writing import WritingAdmin
from courseware.models import Enrollment, User
from courseware.roles import signed_in
from courseware.seats import save_seat


class SeatForm(forms.ModelForm):
    detach = forms.BooleanField(
        label="Detach the account",
        required=False,
        help_text="For a seat that the wrong account took. The seat keeps its work and gets a new invitation link.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if account := self.fields.get("user"):
            assert isinstance(account, forms.ModelChoiceField)
            account.queryset = User.objects.order_by("username")
            account.empty_label = "None: wait for an invitation to be used"
            account.show_hidden_initial = bool(self.instance.pk)

    def clean_user(self) -> User | None:
        # Someone may have taken the seat since this form was opened.
        return self.cleaned_data["user"] if "user" in self.changed_data or not self.instance.pk else self.instance.user


class AccountFilter(admin.SimpleListFilter):
    title = parameter_name = "account"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("waiting", "Waiting"), ("attached", "Attached")]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(user__isnull=self.value() == "waiting") if self.value() else queryset


@admin.register(Enrollment)
class SeatAdmin(WritingAdmin):
    course_path = "course"
    section, menu_place = Section.CLASS, 11
    purpose = "Give students and staff a seat, send them its invitation link, or drop them."
    form_note = "A new seat waits for its account. After saving, you get an invitation link to send to the person."

    form = SeatForm
    id_lookups = ("user",)
    list_display = ["name", "login", "student_id", "role", "course", "account", "status"]
    list_filter = [CourseFilter, "role", AccountFilter, "dropped"]
    list_select_related = ["course", "user"]
    search_fields = ["name", "login", "student_id", "email", "lms_id", "user__username"]
    search_help_text = "By name, login, ID or e-mail."

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if signed_in(request).is_superuser:
            access = ["user"]
        else:
            access = [] if obj is None else ["account", "detach"] if obj.user_id else ["account"]
        return [
            (None, {"fields": ["course", "name", "role", *access, *(["dropped"] if obj else [])]}),
            ("For exported grades (optional)", {"fields": ["login", "student_id", "email", "lms_id"]}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["course", "account"] if obj else []

    def store(self, request: HttpRequest, form: Any) -> Enrollment:
        # If the service refuses, the page must still show the account as attached.
        seat = copy(form.instance)
        if form.cleaned_data["detach"]:
            seat.user = None
        return save_seat(actor=signed_in(request), seat=seat, now=timezone.now())

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        lock = [] if row.is_staff or row.dropped else [links.admin_link("Lock a lab", "labs_lock_add", seat=row.pk)]
        return [links.admin_link("Attempts", "labs_attempt_changelist", seat=row.pk), *lock]

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        # Read again, because a refused form has left its values on the row.
        waiting = self.rows_for(request).filter(user=None, dropped=False)
        if context["original"] and (seat := waiting.filter(pk=context["original"].pk).first()):
            context |= {"invitation": _invitation_url(request, seat), "days": invitations.LIFETIME.days}
        return super().render_change_form(request, context, *args, **kwargs)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        _stay_for_the_link(request, is_needed=obj.user_id is None)
        return super().response_add(request, obj, post_url_continue)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        _stay_for_the_link(request, is_needed="detach" in request.POST)
        return super().response_change(request, obj)

    @admin.display(ordering="user__username")
    def account(self, seat: Enrollment) -> str:
        return seat.user.username if seat.user else "None yet"

    @admin.display(ordering="dropped")
    def status(self, seat: Enrollment) -> str:
        return "Dropped" if seat.dropped else "Enrolled" if seat.user_id else "Waiting for an account"


def _invitation_url(request: HttpRequest, seat: Enrollment) -> str:
    path, public = invitations.invitation_path(seat), settings.PUBLIC_ADDRESS
    return f"{public.scheme}://{public.netloc}{path}" if public else request.build_absolute_uri(path)


def _stay_for_the_link(request: Any, *, is_needed: bool) -> None:
    """Make Save come back to the seat's page, where its invitation is."""
    if is_needed and "_addanother" not in request.POST:
        request.POST = request.POST.copy()
        request.POST["_continue"] = "1"
