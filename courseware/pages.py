from django import forms
from django.contrib import auth
from django.contrib.auth.decorators import login_required
from django.contrib.auth.password_validation import validate_password
from django.db import DatabaseError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from courseware import accounts, invitations
from courseware.models import Course, Role, User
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
    return render(request, "courseware/home.html", {"seats": seats, "has_admin": has_admin})


class NewAccountForm(forms.Form):
    login = forms.CharField(max_length=150, validators=[User.username_validator])
    password = forms.CharField(strip=False, validators=[validate_password])

    def clean_login(self) -> str:
        login = self.cleaned_data["login"]
        if accounts.find_account(login):
            raise forms.ValidationError("That login is taken. If it is yours, sign in instead.")
        return login


@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    seat = invitations.invited_seat(token)
    form = NewAccountForm(request.POST or None, initial={"login": seat.login})
    if request.method != "POST" or not (request.user.is_authenticated or form.is_valid()):
        return render(request, "courseware/invitation.html", {"seat": seat, "form": form})
    if not request.user.is_authenticated:
        auth.login(request, accounts.create_account(**form.cleaned_data))
    invitations.claim_seat(actor=signed_in(request), token=token, now=timezone.now())
    return redirect("course", seat.course.slug)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return page_response(request, Forbidden("That form is out of date, so nothing changed. Go back and reload it."))
