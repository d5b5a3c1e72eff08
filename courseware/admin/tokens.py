from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from courseware.accounts import revoke_token
from courseware.admin.scoped import Section
from courseware.admin.writing import WritingAdmin
from courseware.models import ApiToken
from courseware.roles import signed_in


@admin.register(ApiToken)
class TokenAdmin(WritingAdmin):
    course_path = None
    section, menu_place = Section.SITE, 42
    purpose = "Revoke anyone’s token."
    delete_label, delete_note = "Revoke", "Any program that uses this token stops working at once."

    actions = ["revoke"]
    fields = ["user", "name", "created_at"]
    id_lookups = ("user",)
    list_display = ["user", "name", "created_at"]
    list_select_related = ["user"]
    search_fields = ["user__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def delete_model(self, request: HttpRequest, obj: ApiToken) -> None:
        revoke_token(actor=signed_in(request), token=obj, now=timezone.now())

    @admin.action(description="Revoke", permissions=["delete"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[ApiToken]) -> None:
        for token in tokens:
            self.delete_model(request, token)
        self.message_user(request, f"Tokens revoked: {len(tokens)}.")
