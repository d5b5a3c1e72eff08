from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from courseware.models import Course, Role
from courseware.refusal_responses import page_response
from courseware.refusals import Forbidden
from courseware.roles import seats_of, signed_in


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Course.objects.exists()
    except DatabaseError:
        return HttpResponse("The database is not answering.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")


@require_safe
@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    seats = list(seats_of(user).select_related("course").order_by("course__title"))
    has_admin = user.is_superuser or any(seat.role == Role.INSTRUCTOR for seat in seats)
    return render(
        request, "courseware/home.html", {"seats": seats, "has_admin": has_admin, "sso": settings.SSO.get("name")}
    )


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return page_response(request, Forbidden("That form is out of date, so nothing changed. Go back and reload it."))
