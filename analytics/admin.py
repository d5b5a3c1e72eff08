"""Getting students their invitations. It is here, and not in `courseware`, because sending a class's is an errand."""

from datetime import datetime
from smtplib import SMTPRecipientsRefused
from typing import Any

from django.contrib import admin
from django.core.mail import get_connection
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from analytics import waiting
from analytics.jobs.errands import Progress
from courseware import audit, invitations, mail, spreadsheets
from courseware.admin.pages import CourseForm
from courseware.models import Enrollment
from courseware.refusals import Invalid
from courseware.roles import signed_in


def invite_page(request: HttpRequest) -> HttpResponse:
    form, now = CourseForm(request), timezone.now()
    if form.is_valid():
        actor, course = signed_in(request), form.cleaned_data["course"]
        if "send" in request.POST and mail.is_set_up():
            audit.record(actor, "sent invitations", course, course=course, at=now)
            before = now.isoformat() if request.POST["send"] == "all" else None
            return waiting.start_and_wait(
                request, "Sending invitations", send_invitations, course=course.pk, again_before=before
            )
        audit.record(actor, "downloaded invitations", course, course=course, at=now)
        rows = [
            [s.name, s.login, s.student_id, s.email, invitations.invitation_url(s, request)]
            for s in _waiting(course.pk)
        ]
        text = spreadsheets.as_csv([["name", "login", "student_id", "email", "link"], *rows])
        return spreadsheets.csv_response(text, f"{course.slug}-invitations.csv")
    context = {
        "form": form,
        "has_mail": mail.is_set_up(),
        "days": invitations.LIFETIME.days,
        "done": waiting.finished(request),
    }
    return render(
        request, "admin/courseware/invite.html", {**admin.site.each_context(request), "title": "Invite", **context}
    )


def send_invitations(*, progress: Progress, course: int, again_before: str | None) -> dict[str, Any]:
    """To those who have had none or, with `again_before`, none since then."""
    due = Q(invited_at=None) | (Q(invited_at__lt=datetime.fromisoformat(again_before)) if again_before else Q())
    seats = list(_waiting(course).filter(due).select_related("course"))
    unsent = [seat.name for seat in seats if not seat.email]
    try:
        with get_connection() as connection:
            for done, seat in enumerate(addressed := [seat for seat in seats if seat.email]):
                progress(done / len(addressed))
                try:
                    invitations.send_invitation(seat, connection)
                    Enrollment.objects.filter(pk=seat.pk).update(invited_at=timezone.now())
                except SMTPRecipientsRefused:
                    unsent.append(seat.name)
    except OSError as error:
        raise Invalid(
            f"The mail server stopped answering ({error}). Sending again skips those who have theirs."
        ) from None
    return {"sent": len(seats) - len(unsent), "unsent": unsent}


def _waiting(course: int) -> QuerySet[Enrollment]:
    return Enrollment.objects.filter(course=course, user=None, dropped=False)


site: Any = admin.site
site.pages["invite"] = invite_page
