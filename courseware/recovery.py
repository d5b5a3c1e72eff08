"""Ways back in for someone who has forgotten a password or lost an invitation."""

import hashlib
import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.http import require_http_methods

from courseware import invitations, mail
from courseware.models import Enrollment, User
from courseware.roles import signed_in

logger = logging.getLogger(__name__)
SECONDS_BETWEEN = 300

# Sent apart from the request, so that how long it takes does not say whether the address is known.
sender = ThreadPoolExecutor(max_workers=1, thread_name_prefix="mail")


class AddressForm(forms.Form):
    email = forms.EmailField(max_length=254)


class OwnAddressForm(forms.Form):
    email = forms.EmailField(max_length=254, required=False)
    password = forms.CharField(strip=False)


class ResetPage(PasswordResetConfirmView):
    http_method_names = ["get", "head", "post"]
    template_name = "courseware/reset.html"
    success_url = reverse_lazy("home")
    post_reset_login = True


@require_http_methods(["GET", "HEAD", "POST"])
def help_page(request: HttpRequest) -> HttpResponse:
    form = AddressForm(request.POST or None)
    if is_sent := mail.is_set_up() and form.is_valid():
        address = form.cleaned_data["email"]
        if cache.add(f"help:{hashlib.sha256(address.lower().encode()).hexdigest()}", True, SECONDS_BETWEEN):
            users = list(User.objects.filter(email__iexact=address, is_active=True))
            seats = Enrollment.objects.filter(email__iexact=address, user=None, dropped=False).select_related("course")
            sender.submit(_send, users, list(seats))
    return render(request, "courseware/help.html", {"form": form, "has_mail": mail.is_set_up(), "is_sent": is_sent})


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def email_page(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = OwnAddressForm(request.POST or None, initial={"email": user.email})
    if form.is_valid():
        if user.check_password(form.cleaned_data["password"]):
            user.email = form.cleaned_data["email"]
            user.save(update_fields=["email"])
            messages.success(request, "Your e-mail address is saved.")
            return redirect("home")
        form.add_error("password", "That is not your password.")
    return render(request, "courseware/email.html", {"form": form})


def _send(users: list[User], seats: list[Any]) -> None:
    try:
        for user in users:
            path = reverse(
                "password-reset",
                args=[urlsafe_base64_encode(b"%d" % user.pk), default_token_generator.make_token(user)],
            )
            mail.send(
                user.email,
                "Reset your password",
                "courseware/mail/reset.txt",
                {"user": user, "link": mail.public_url(path)},
            )
        for seat in seats:
            invitations.send_invitation(seat)
    except OSError as error:
        logger.error("The mail server did not take a message: %s", type(error).__name__)
