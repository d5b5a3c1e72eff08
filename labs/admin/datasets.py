from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from courseware.admin import links
from courseware.admin.filters import CourseFilter
from courseware.admin.scoped import Link, Section
from courseware.admin.writing import WritingAdmin
from courseware.refusals import Invalid
from courseware.roles import signed_in
from labs.authoring import profiles, uploads
from labs.contents import stored_table
from labs.format import data_files
from labs.models import CourseTable


class UploadForm(forms.ModelForm):
    file = forms.FileField(help_text=f"CSV or Excel, of up to {data_files.MAX_ROWS:,} rows.")
    name = forms.CharField(max_length=100, required=False, help_text="By default, the file’s name.")

    def clean_file(self) -> Any:
        try:
            self.table = data_files.table_from(self.cleaned_data["file"].read(data_files.MAX_BYTES + 1))
        except Invalid as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return self.cleaned_data["file"]


class ChangeForm(forms.ModelForm):
    hidden = forms.MultipleChoiceField(
        label="Keep from students",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "columns"}),
        help_text="A lab can compute with these, but they are in no download, and no table may list them.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        table, field = stored_table(self.instance.stored_id), self.fields["hidden"]
        field.choices, field.initial = [(name, name) for name in table.columns], sorted(table.hidden)  # type: ignore[attr-defined]


@admin.register(CourseTable)
class DatasetAdmin(WritingAdmin):
    course_path = "course"
    section, menu_place = Section.LABS, 21
    purpose = "Your own tables, to put in the place of a lab’s data."
    delete_label = "Delete this dataset"
    delete_note = "No lab uses it."

    list_display = ["name", "course", "rows", "uploaded"]
    list_filter = [CourseFilter]
    search_fields = ["name"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            return ["course", "file", "name"]
        return ["course", "name", "rows", "used_by", "columns", *["hidden"] * self.has_change_permission(request, obj)]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["course", "rows", "used_by", "columns"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, form=ChangeForm if obj else UploadForm, **kwargs)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Without Django's transaction around it: on SQLite, saves would wait while the file is read."""
        return self._changeform_view(request, object_id, form_url, extra_context)  # type: ignore[attr-defined]

    def store(self, request: HttpRequest, form: Any) -> CourseTable:
        actor, now, given = signed_in(request), timezone.now(), form.cleaned_data
        if form.instance.pk:
            return uploads.change(
                actor=actor, dataset=form.instance, name=given["name"], hidden=given["hidden"], now=now
            )
        name = given["name"] or given["file"].name[-100:]
        return uploads.add(actor=actor, course=given["course"], name=name, table=form.table, now=now)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        self.message_user(request, "Uploaded. Look over its columns. To use it, open a lab and choose Data.")
        return redirect("admin:labs_coursetable_change", obj.pk)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is None or not uploads.labs_using(obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is not None and self.has_change_permission(request, obj)

    def delete_model(self, request: HttpRequest, obj: CourseTable) -> None:
        uploads.delete(actor=signed_in(request), dataset=obj, now=timezone.now())

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        return [links.admin_link("Labs", "labs_lab_changelist", course=row.course_id)]

    @admin.display(ordering="uploaded_at")
    def uploaded(self, dataset: CourseTable) -> str:
        return dataset.course.local_time(dataset.uploaded_at)

    def used_by(self, dataset: CourseTable) -> str:
        labs = [Link(lab.title, reverse("admin:labs_lab_change", args=[lab.pk])) for lab in uploads.labs_using(dataset)]
        return format_html("{}, so it cannot be changed or deleted", links.as_html(labs)) if labs else "No lab yet"

    def columns(self, dataset: CourseTable) -> str:
        table = stored_table(dataset.stored_id)
        return render_to_string("admin/parts/profile.html", {"rows": profiles.profile(table), "hidden": table.hidden})
