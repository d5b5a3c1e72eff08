from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.db import transaction
from django.db.models import Field
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone

from courseware import audit
from courseware.admin import links
from courseware.admin.account_changes import save_account
from courseware.admin.scoped import Link, Section
from courseware.admin.writing import WritingAdmin
from courseware.models import User
from courseware.roles import signed_in

WORDS = {
    "username": {"label": "Login", "help_text": "Letters, digits and @ . + - _. Letter case is ignored."},
    "is_active": {"label": "Can sign in", "help_text": "Untick to shut the account and its tokens. Its work is kept."},
    "is_superuser": {"label": "Site administrator", "help_text": "Manages every course and every account."},
}


class KindFilter(admin.SimpleListFilter):
    title = parameter_name = "kind"
    KINDS = {"administrator": {"is_superuser": True}, "shut": {"is_active": False}}

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("administrator", "Site administrators"), ("shut", "Cannot sign in")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(**self.KINDS.get(self.value() or "", {}))


@admin.register(User)
class AccountAdmin(WritingAdmin, UserAdmin):
    course_path = None
    section, menu_place = Section.SITE, 41
    purpose = "Reset a password, shut an account, or name another site administrator."
    form_note = "Most people make their own account from an invitation link. An account alone opens no course."

    add_form_template = None
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2")}),)
    fieldsets = (
        (None, {"fields": ("username", "first_name", "last_name", "email")}),
        ("Access", {"fields": ("is_active", "is_superuser", "last_login")}),
    )
    readonly_fields = ["last_login"]
    list_display = ["login", "first_name", "last_name", "email", "access", "last_login"]
    list_filter = [KindFilter]

    def formfield_for_dbfield(self, db_field: Field, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_dbfield(db_field, request, **kwargs, **WORDS.get(db_field.name, {}))

    def store(self, request: HttpRequest, form: Any) -> User:
        return save_account(actor=signed_in(request), user=form.save(commit=False), now=timezone.now())

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        return [
            Link("Reset password", reverse("admin:auth_user_password_change", args=[row.pk])),
            links.admin_link("Enrolments", "courseware_enrollment_changelist", user=row.pk),
            links.admin_link("API tokens", "courseware_apitoken_changelist", user=row.pk),
            links.admin_link("Export or erase their data", "personal-data", account=row.pk),
        ]

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        user = self.get_object(request, id)
        with transaction.atomic():
            response = super().user_change_password(request, id, form_url)
            if not User.objects.filter(pk=user.pk, password=user.password).exists():
                audit.record(signed_in(request), "reset password", user, course=None, at=timezone.now())
        return response

    @admin.display(ordering="username")
    def login(self, user: User) -> str:
        return user.username

    def access(self, user: User) -> str:
        return "Cannot sign in" if not user.is_active else "Site administrator" if user.is_superuser else "By seat"
