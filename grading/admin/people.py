"""A site administrator's page for a request to see or erase a student's data."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from courseware import spreadsheets
from courseware.admin.scoped import ROW_ID
from courseware.models import Enrollment, User
from courseware.refusals import Invalid, NotFound
from courseware.roles import require_administrator, signed_in
from grading.people.erasing import erase_person
from grading.people.exporting import export_person
from grading.people.finding import Person


def personal_data_page(request: HttpRequest) -> HttpResponse:
    require_administrator(actor := signed_in(request))
    person, fault = _person(request), ""
    if "export" in request.POST:
        data = export_person(actor=actor, person=person, now=timezone.now())
        return spreadsheets.attachment(data, "application/zip", "personal-data.zip")
    if request.method == "POST":
        try:
            if request.POST.get("typed", "").strip() != str(person):
                raise Invalid(f"To erase them, type “{person}” exactly.")
            erase_person(actor=actor, person=person, now=timezone.now())
            messages.success(request, "They are erased. Backups that were made before now still hold their data.")
            return redirect("admin:index")
        except Invalid as refusal:
            fault = str(refusal)
    context = {"title": f"Personal data: {person}", "person": person, "fault": fault}
    return render(request, "admin/courseware/personal_data.html", admin.site.each_context(request) | context)


def _person(request: HttpRequest) -> Person:
    for name, rows in (("account", User.objects), ("seat", Enrollment.objects)):
        if ROW_ID.fullmatch(pk := request.GET.get(name, "")) and (row := rows.filter(pk=pk).first()):
            return Person.of(row)
    raise NotFound("There is no such person. Start from their account or enrolment.")


site: Any = admin.site
site.pages["personal-data"] = personal_data_page
