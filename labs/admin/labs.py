from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.utils import timezone

from courseware.admin import links
from courseware.admin.filters import CourseFilter
from courseware.admin.scoped import Link, Section
from courseware.admin.writing import WritingAdmin
from courseware.roles import courses_taught_by, signed_in
from labs.access import TIMES, Terms
from labs.admin.binding import binding_page
from labs.admin.editor import editor_page
from labs.admin.library import library_page
from labs.admin.new_lab import new_lab_page
from labs.admin.review import review_page
from labs.attempts import GRADING
from labs.locks import extensions_outlasting, lock_lab, unlock_lab
from labs.models import Draft, Lab, Lock, Schedule
from labs.moving import open_attempts
from labs.schedules import set_grading
from labs.versions import holds_work, move_lab, remove_lab, set_variants

STAFF_PAGES = {"The class, live": "class-view", "Extensions": "extensions", "Regrade": "regrade"}
AUTHORING = {"write": editor_page, "publish": review_page, "data": binding_page}
MAX_POSITION = 10_000


class SettingsForm(forms.ModelForm):
    position = forms.IntegerField(min_value=0, max_value=MAX_POSITION, help_text="Labs are listed from the lowest.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # So that a form which was opened earlier undoes nobody's change to a setting that it left alone.
        for field in self.fields.values():
            field.show_hidden_initial = True


class LabAdmin(WritingAdmin):
    course_path = "course"
    section, menu_place = Section.LABS, 20
    purpose = "Write or change a lab, try it as a student, lock it, and release its scores."
    delete_label = "Remove this lab"
    delete_note = "No student has worked on it. Its text, its locks and any trials by staff go for good."

    actions = ["lock_for_class", "unlock_for_class"]
    form = SettingsForm
    list_display = ["title", "course", "position", "live_version", "dates", "locked", "on_the_site"]
    list_filter = [CourseFilter]
    search_fields = ["title", "slug"]

    def get_urls(self) -> list[Any]:
        library = path("library/", self.admin_site.admin_view(library_page), name="labs_lab_library")
        authoring = [
            path(f"{name}/<slug:course>/<slug:slug>/", self.admin_site.admin_view(page), name=f"labs_lab_{name}")
            for name, page in AUTHORING.items()
        ]
        return [library, *authoring, *super().get_urls()]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return new_lab_page(request)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        drafts = Draft.objects.filter(course__in=courses_taught_by(signed_in(request))).select_related("course")
        return super().changelist_view(request, {"drafts": drafts.defer("source")})

    def shortcuts(self) -> list[Link]:
        return [Link("Add ready-made labs", reverse("admin:labs_lab_library"))]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        labs = super().get_queryset(request).select_related("course", "version").defer("version__source")
        dates = Schedule.objects.filter(lab=OuterRef("pk"), section=None)
        return labs.order_by("course__title", "course", "position", "id").annotate(
            has_seat=links.has_seat(signed_in(request), "course"),
            is_locked=Exists(Lock.objects.filter(lab=OuterRef("pk"), seat=None, section=None)),
            students_locked=Count("rules", filter=Q(rules__kind=Lock.own_kind, rules__seat__isnull=False)),
            sections_locked=Count("rules", filter=Q(rules__kind=Lock.own_kind, rules__section__isnull=False)),
            **{name: Subquery(dates.values(name)) for name in TIMES},
        )

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        return [
            (None, {"fields": ["course", "slug", "dates", "locked", "position", "uses_variants", "versions"]}),
            ("Grading", {"fields": GRADING}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["course", "slug", "dates", "locked", "versions"]

    def store(self, request: HttpRequest, form: Any) -> Lab:
        actor, now, given = signed_in(request), timezone.now(), form.cleaned_data
        lab = Lab.objects.select_related("course").get(pk=form.instance.pk)
        if "position" in form.changed_data and given["position"] != lab.position:
            move_lab(actor=actor, lab=lab, position=given["position"], now=now)
        if "uses_variants" in form.changed_data:
            set_variants(actor=actor, lab=lab, in_use=given["uses_variants"], now=now)
        if changed := {name: given[name] for name in GRADING if name in form.changed_data}:
            set_grading(actor=actor, lab=lab, settings=changed, now=now)
        return lab

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is not None and not holds_work(obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The service clears away what Django would list as protected."""
        return [], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Lab) -> None:
        remove_lab(actor=signed_in(request), lab=obj, now=timezone.now())

    def links(self, request: HttpRequest, row: Any) -> list[Link]:
        enrol = [] if row.has_seat else [links.enrol_yourself_link("try this lab", signed_in(request), row.course)]
        return [
            Link("Edit the text", reverse("admin:labs_lab_write", args=[row.course.slug, row.slug])),
            Link("Data", reverse("admin:labs_lab_data", args=[row.course.slug, row.slug])),
            *enrol,
            *_pages(row),
            links.admin_link("Attempts", "labs_attempt_changelist", lab=row.pk),
            links.admin_link("Set dates", "labs_schedule_add", lab=row.pk),
            *(Link(label, reverse(route, args=[row.course.slug, row.slug])) for label, route in STAFF_PAGES.items()),
            links.admin_link("Locks", "labs_lock_changelist", lab=row.pk),
            links.admin_link("Add a lock", "labs_lock_add", lab=row.pk),
        ]

    @admin.action(description="Lock for the class, and hand in its drafts", permissions=["change"])
    def lock_for_class(self, request: HttpRequest, labs: QuerySet) -> None:
        # Locking again would wipe the reason.
        for lab in labs:
            if not lab.is_locked:
                lock_lab(actor=signed_in(request), lab=lab, now=timezone.now())
                self.log_change(request, lab, "Locked for the class.")
        self.message_user(request, f"Locked for the class: {titles(labs)}. Waiting drafts were handed in.")
        for lab in labs:
            if outlasting := extensions_outlasting(lab, None, timezone.now()):
                self.message_user(request, outlasting, messages.WARNING)

    @admin.action(description="Unlock for the class", permissions=["change"])
    def unlock_for_class(self, request: HttpRequest, labs: QuerySet) -> None:
        for lab in labs:
            if lab.is_locked:
                unlock_lab(actor=signed_in(request), lab=lab, now=timezone.now())
                self.log_change(request, lab, "Unlocked for the class.")
        self.message_user(request, f"Open to the class: {titles(labs)}.")
        if still := [lab for lab in labs if lab.students_locked or lab.sections_locked]:
            self.message_user(
                request, f"Locks on single students or sections stay on {titles(still)}.", messages.WARNING
            )

    @admin.display(description="version")
    def live_version(self, lab: Lab) -> int:
        return lab.live_version.number

    @admin.display(description="state", ordering="is_locked")
    def locked(self, lab: Any) -> str:
        if lab.is_locked:
            return "Locked for the class"
        counts = {"student": lab.students_locked, "section": lab.sections_locked}
        locked = " and ".join(f"{count} {word}{'s' * (count > 1)}" for word, count in counts.items() if count)
        state = _terms(lab).state_at(timezone.now())
        return f"{state}, but locked for {locked}" if locked else state

    def dates(self, lab: Any) -> str:
        return _terms(lab).in_words(lab) or "None"

    def on_the_site(self, lab: Any) -> str:
        return links.as_html(_pages(lab))

    def versions(self, lab: Lab) -> str:
        students = dict(lab.started.values_list("version").annotate(Count("id")))
        versions = lab.versions.select_related("published_by").defer("source").order_by("-number")
        first = {v.digest: v.number for v in versions}
        rows = [(v, first[v.digest], lab.course.local_time(v.published_at), students.get(v.pk, 0)) for v in versions]
        can_move = open_attempts(lab).exclude(version=lab.version).exists()
        return render_to_string("admin/parts/versions.html", {"lab": lab, "rows": rows, "can_move": can_move})


def titles(labs: QuerySet | list[Lab]) -> str:
    return ", ".join(f"“{lab}”" for lab in labs)


def _terms(lab: Any) -> Terms:
    return Terms.of(*(getattr(lab, name) for name in TIMES))


def _pages(lab: Any) -> list[Link]:
    trial = [Link("Try as a student", reverse("lab", args=[lab.course.slug, lab.slug]))] if lab.has_seat else []
    return [*trial, links.gradebook_link(lab.course)]
