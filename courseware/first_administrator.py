"""The link by which a new site gets its first administrator. It works only while there is none."""

from datetime import timedelta

from django.contrib import auth
from django.core import signing
from django.core.cache import cache
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from courseware import accounts, audit
from courseware.joining import NewAccountForm
from courseware.models import User
from courseware.refusals import NotFound

LIFETIME = timedelta(days=1)
SALT = "courseware.first_administrator"
SPENT = "This link has been used or has expired. Until the site has an administrator, each start prints a new one."


def is_needed() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def link_path() -> str:
    return reverse("setup", args=[signing.dumps("", salt=SALT)])


@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def setup_page(request: HttpRequest, token: str) -> HttpResponse:
    try:
        signing.loads(token, salt=SALT, max_age=LIFETIME)
    except signing.BadSignature:
        raise NotFound(SPENT) from None
    if not is_needed():
        raise NotFound(SPENT)
    if not (form := NewAccountForm(request.POST or None)).is_valid():
        return render(request, "courseware/setup.html", {"form": form})
    # Of two who send the form at once, one adds this row.
    if not cache.add(SALT, True, 60):
        raise NotFound(SPENT)
    user = accounts.create_account(**form.cleaned_data)
    user.is_superuser = True
    user.save()
    audit.record(user, "became the first administrator", user, course=None, at=timezone.now())
    auth.login(request, user)
    return redirect("admin:courseware_course_add")
