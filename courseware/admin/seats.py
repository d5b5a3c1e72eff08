from copy import copy
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils import timezone

from courseware import invitations
from courseware.admin import links
from courseware.admin.filters import CourseFilter, SectionFilter
from courseware.admin.rosters import roster_page
from courseware.admin.scoped import Link, Section
from courseware.admin.writing import WritingAdmin
from courseware.models import Enrollment, User
from courseware.roles import signed_in
from courseware.seats import limit_to_sections, merge_seats, save_seat


class SeatForm(forms.ModelForm):
    detach = forms.BooleanField(
        label="Detach the account",
        required=False,
        help_text="For a seat that the wrong account took. The seat keeps its work and gets a new invitation link.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self.fields.keys() & {"section", "assists"}:
            field: Any = self.fields[name]
            # A new seat's course is chosen in the same form, so its sections are named with theirs.
            if self.instance.pk:
                field.queryset = self.instance.course.sections.all()
            else:
                field.queryset = field.queryset.select_related("course")
                field.label_from_instance = lambda section: f"{section} ({section.course.slug})"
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

    actions = ["merge"]
    form = SeatForm
    id_lookups = ("user",)
    list_display = ["name", "login", "student_id", "role", "in_section", "course", "account", "status"]
    list_filter = [CourseFilter, SectionFilter, "role", AccountFilter, "dropped"]
    list_select_related = ["course", "user", "section"]
    search_fields = ["name", "login", "student_id", "email", "lms_id", "user__username"]
    search_help_text = "By name, login, ID or e-mail."

    def get_urls(self) -> list[Any]:
        roster = path("roster/", self.admin_site.admin_view(roster_page), name="courseware_enrollment_roster")
        return [roster, *super().get_urls()]

    def shortcuts(self) -> list[Link]:
        return [
            Link("Import a roster", reverse("admin:courseware_enrollment_roster")),
            Link("Invite", reverse("admin:invite")),
        ]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        sections = self.admin_site.get_model_admin(db_field.related_model).get_queryset(request)
        return db_field.formfield(queryset=sections, widget=forms.CheckboxSelectMultiple)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if signed_in(request).is_superuser:
            access = ["user"]
        else:
            access = [] if obj is None else ["account", "detach"] if obj.user_id else ["account"]
        return [
            (
                None,
                {"fields": ["course", "name", "role", "section", "assists", *access, *(["dropped"] if obj else [])]},
            ),
            ("For exported grades (optional)", {"fields": ["family_name", "login", "student_id", "email", "lms_id"]}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["course", "account"] if obj else []

    def store(self, request: HttpRequest, form: Any) -> Enrollment:
        # If the service refuses, the page must still show the account as attached.
        seat = copy(form.instance)
        if form.cleaned_data["detach"]:
            seat.user = None
        actor, now = signed_in(request), timezone.now()
        seat = save_seat(actor=actor, seat=seat, now=now)
        if "assists" in form.changed_data:
            limit_to_sections(actor=actor, seat=seat, sections=list(form.cleaned_data["assists"]), now=now)
        return seat

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """`store` has done it."""

    @admin.action(description="Merge someone who joined by code with their roster entry", permissions=["change"])
    def merge(self, request: HttpRequest, seats: QuerySet) -> None:
        seat = merge_seats(actor=signed_in(request), seats=list(seats[:3]), now=timezone.now())
        self.message_user(request, f"{seat} now has one seat, with their work and the roster’s details.")

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        lock = [] if row.is_staff or row.dropped else [links.admin_link("Lock a lab", "labs_lock_add", seat=row.pk)]
        data = [links.admin_link("Export or erase their data", "personal-data", seat=row.pk)]
        attempts = links.admin_link("Attempts", "labs_attempt_changelist", seat=row.pk)
        return [attempts, *lock, *data * signed_in(request).is_superuser]

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        # Read again, because a refused form has left its values on the row.
        waiting = self.rows_for(request).filter(user=None, dropped=False)
        if context["original"] and (seat := waiting.filter(pk=context["original"].pk).first()):
            context |= {"invitation": invitations.invitation_url(seat, request), "days": invitations.LIFETIME.days}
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

    @admin.display(description="section", ordering="section__name")
    def in_section(self, seat: Enrollment) -> str:
        return str(seat.section or "–")

    @admin.display(ordering="dropped")
    def status(self, seat: Enrollment) -> str:
        if seat.dropped or not seat.user_id:
            return "Dropped" if seat.dropped else "Waiting for an account" + ", invited" * bool(seat.invited_at)
        return "Joined by code" if seat.joined_by_code else "Enrolled"


def _stay_for_the_link(request: Any, *, is_needed: bool) -> None:
    """Make Save come back to the seat's page, where its invitation is."""
    if is_needed and "_addanother" not in request.POST:
        request.POST = request.POST.copy()
        request.POST["_continue"] = "1"
