"""The two ways into a course: an invitation claims a waiting seat, and a course code makes a new one."""

import re
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import auth
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from courseware import accounts, audit, invitations
from courseware.models import Course, Enrollment, User
from courseware.refusals import Forbidden
from courseware.roles import signed_in
from courseware.validation import validate


class NewAccountForm(forms.Form):
    login = forms.CharField(max_length=150, validators=[User.username_validator])
    password = forms.CharField(strip=False, validators=[validate_password])
    # Never filled in from the seat: an instructor can edit that, and this address can reset the password.
    email = forms.EmailField(required=False, max_length=254)

    def clean_login(self) -> str:
        login = self.cleaned_data["login"]
        if accounts.find_account(login):
            raise forms.ValidationError("That login is taken. If it is yours, sign in instead.")
        return login


class CodeForm(forms.Form):
    code = forms.CharField(max_length=40)
    name = forms.CharField(max_length=200)

    def clean_code(self) -> Course:
        code = re.sub(r"[\W_]", "", self.cleaned_data["code"]).lower()
        if code and (course := Course.objects.filter(join_code=code).first()):
            return course
        raise forms.ValidationError("No course has that code. Check it with your instructor.")


@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    seat = invitations.invited_seat(token)
    form = NewAccountForm(request.POST or None, initial={"login": seat.login})
    if request.method != "POST" or not _signs_in(request, form):
        return render(request, "courseware/invitation.html", {"seat": seat, "form": form})
    invitations.claim_seat(actor=signed_in(request), token=token, now=timezone.now())
    return redirect("course", seat.course.slug)


@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def join_page(request: HttpRequest) -> HttpResponse:
    given: Any = request.POST or None
    code, form = CodeForm(given, initial={"code": request.GET.get("code", "")}), NewAccountForm(given)
    if not code.is_valid() or not _signs_in(request, form):
        return render(request, "courseware/join.html", {"code": code, "form": form})
    course = code.cleaned_data["code"]
    join(actor=signed_in(request), course=course, name=code.cleaned_data["name"], now=timezone.now())
    return redirect("course", course.slug)


@transaction.atomic
def join(*, actor: User, course: Course, name: str, now: datetime) -> Enrollment:
    """The seat has no login or ID, so that nobody can type their way into a classmate's row of an export."""
    if seat := course.seats.filter(user=actor).first():
        if seat.dropped:
            raise Forbidden("You were dropped from this course, so only its instructor can bring you back.")
        return seat
    seat = Enrollment(course=course, user=actor, name=name, joined_by_code=True, times_claimed=1)
    validate(seat)
    seat.save()
    audit.record(actor, "joined by code", seat, course=course, at=now)
    return seat


def _signs_in(request: HttpRequest, form: NewAccountForm) -> bool:
    if not request.user.is_authenticated and form.is_valid():
        auth.login(request, accounts.create_account(**form.cleaned_data))
    return request.user.is_authenticated
