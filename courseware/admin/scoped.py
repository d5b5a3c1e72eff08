"""The base of every admin page: it shows a person the rows of the courses that they teach, and changes nothing."""

import re
from enum import StrEnum
from typing import Any, NamedTuple

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst

from courseware.refusals import NotFound
from courseware.roles import courses_taught_by, signed_in

# A longer number would overflow the database's integers.
ROW_ID = re.compile(r"[0-9]{1,18}")


class Section(StrEnum):
    """The headings of admin's first page."""

    CLASS = "Your class"
    LABS = "Labs"
    WORK = "Students’ work"
    SITE = "Records and access"


class Link(NamedTuple):
    label: str
    url: str


class ScopedAdmin(admin.ModelAdmin):
    course_path: str | None
    """The lookup from a row to its course. None means that the rows are for site administrators alone."""
    section: Section
    menu_place: int
    purpose: str
    """One sentence, shown on the first page and above the list."""
    never: dict[str, Any] = {}
    """Lookups for rows that nobody is shown."""
    id_lookups: tuple[str, ...] = ()
    """Foreign keys by which a link from another page may narrow the list."""

    show_facets = admin.ShowFacets.NEVER

    def rows_for(self, request: HttpRequest) -> QuerySet:
        """All that this person may see of the model. Lists, pages, actions, filters and dropdowns start here."""
        user, rows = signed_in(request), self.model._default_manager.exclude(**self.never)
        if user.is_superuser:
            return rows
        if self.course_path is None:
            return rows.none()
        return rows.filter(**{f"{self.course_path}__in": courses_taught_by(user)})

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        """Where a row's page leads."""
        return []

    def shortcuts(self) -> list[Link]:
        """Other ways to add rows, for admin's first page."""
        return []

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return self.rows_for(request)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if row := super().get_object(request, object_id, from_field):
            return row
        # The same words whether the row is missing or another course's.
        raise NotFound(f"There is no such {self.opts.verbose_name}, or it is not in a course that you teach.")

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        related: Any = self.admin_site.get_model_admin(db_field.related_model)
        return super().formfield_for_foreignkey(db_field, request, queryset=related.rows_for(request), **kwargs)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Only what the page's own filters and links ask. Django would let an address probe any column."""
        if lookup in self.id_lookups:
            return bool(ROW_ID.fullmatch(value))
        filters: list[Any] = list(self.list_filter)
        offered = [f"{item}__exact" if isinstance(item, str) else item.parameter_name for item in filters]
        return lookup in offered and value.isprintable()

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.course_path is not None or signed_in(request).is_superuser

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        heading = {"title": capfirst(self.opts.verbose_name_plural), "purpose": self.purpose}
        return super().changelist_view(request, heading | (extra_context or {}))

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if row := context["original"]:
            context |= {"title": str(row), "subtitle": None, "links": self.links(request, row)}
        return super().render_change_form(request, context, *args, **kwargs)
