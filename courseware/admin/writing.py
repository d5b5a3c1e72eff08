"""The base of admin pages that change things. Each change is a call to a service, which may refuse."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.widgets import RelatedFieldWidgetWrapper
from django.db import transaction
from django.db.models import Field, Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from courseware.admin.scoped import ROW_ID, ScopedAdmin
from courseware.refusals import NotFound, Refusal


class WritingAdmin(ScopedAdmin):
    form_note = ""
    """What to know before saving a new row."""
    delete_label = delete_note = ""
    """Where rows can be deleted, what users call that and what it does."""

    def store(self, request: HttpRequest, form: Any) -> Model:
        """Hand a valid form to its service, and return the stored row."""
        raise NotImplementedError

    def show_refusal(self, form: Any, refusal: Refusal) -> None:
        form.add_error(None, str(refusal))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        page, base = self, super().get_form(request, obj, change=change, **kwargs)

        # Validation is admin's last chance to show the form again, so the service has its say there.
        class StoringForm(base):  # type: ignore[misc, valid-type]
            def is_valid(self) -> bool:
                return super().is_valid() and page._try_to_store(request, self)

        return StoringForm

    def _try_to_store(self, request: HttpRequest, form: forms.ModelForm) -> bool:
        try:
            with transaction.atomic():
                form.instance = self.store(request, form)
        except Refusal as refusal:
            self.show_refusal(form, refusal)
            return False
        return True

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """`store` has done it."""

    def formfield_for_dbfield(self, db_field: Field, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_dbfield(db_field, request, **kwargs)
        # The pencil and plus beside a dropdown read as "edit this choice", but edit the course or the person.
        if field and isinstance(field.widget, RelatedFieldWidgetWrapper):
            field.widget = field.widget.widget
        if isinstance(field, forms.ModelChoiceField) and db_field.name == "course":
            courses = list(field.queryset[:2]) if field.queryset is not None else []
            field.initial = courses[0].pk if len(courses) == 1 else None
        return field

    def response_action(self, request: HttpRequest, queryset: QuerySet) -> Any:
        """An action changes every ticked row or none."""
        ticked = set(request.POST.getlist(ACTION_CHECKBOX_NAME))
        try:
            if not all(map(ROW_ID.fullmatch, ticked)) or queryset.filter(pk__in=ticked).count() < len(ticked):
                raise NotFound("Something that you ticked is no longer in this list.")
            with transaction.atomic():
                return super().response_action(request, queryset)
        except Refusal as refusal:
            self.message_user(request, f"{refusal} Nothing changed.", messages.ERROR)
            return redirect(request.get_full_path())

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context |= {"form_note": self.form_note, "delete_label": self.delete_label, "show_delete": False}
        return super().render_change_form(request, context, *args, **kwargs)

    def render_delete_form(self, request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
        context |= {"title": self.delete_label, "subtitle": str(context["object"]), "delete_note": self.delete_note}
        return super().render_delete_form(request, context)
