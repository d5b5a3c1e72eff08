from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from courseware import audit
from courseware.admin.scoped import Section
from courseware.admin.writing import WritingAdmin
from courseware.mail import public_url
from courseware.roles import signed_in
from grading.lti.models import Platform
from grading.lti.pages import PICK


@admin.register(Platform)
class PlatformAdmin(WritingAdmin):
    course_path = None
    section, menu_place = Section.SITE, 44
    purpose = "Canvas, Moodle or another LMS that opens labs and takes grades, by LTI 1.3."

    change_form_template = "admin/grading/platform.html"
    list_display = ["name", "issuer", "client_id", "is_active"]

    def store(self, request: HttpRequest, form: Any) -> Platform:
        platform = form.save()
        changed = {name: form.cleaned_data[name] for name in form.changed_data}
        audit.record(signed_in(request), "registered LMS platform", platform, course=None, at=timezone.now(), **changed)
        return platform

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        login, launch, keys = (public_url(reverse(f"lti-{name}"), request) for name in ("login", "launch", "keys"))
        context["addresses"] = {
            "Login initiation URL": login,
            "Tool, target link and redirect URL": launch,
            "Deep Linking or content selection URL": launch + PICK,
            "Public key set URL": keys,
        }
        return super().render_change_form(request, context, *args, **kwargs)
