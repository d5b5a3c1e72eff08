"""Leaving for the provider, and coming back."""

import logging
from typing import Any

from allauth.account import views as account
from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from courseware.middleware import allow
from courseware.refusals import NotFound, Unavailable
from courseware.roles import signed_in
from courseware.sso.identities import Identity, arrive

logger = logging.getLogger(__name__)


class Adapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        identity = Identity.of(settings.SSO_ID, sociallogin.account.extra_data, settings.SSO["login_claim"])
        connecting = signed_in(request) if sociallogin.state.get("process") == "connect" else None
        user, held = arrive(identity=identity, connecting=connecting, now=timezone.now())
        response = perform_login(request, user, "none", redirect_url=sociallogin.get_redirect_url(request))
        if connecting:
            messages.success(request, f"You can now sign in with {settings.SSO['name']}.")
        elif held:
            advice = "Sign in to that one, give it a password if it has none, and choose Connect under Your courses."
            messages.warning(request, f"Your seat in {held[0].course} belongs to another account. {advice}")
        elif not (identity.email or identity.login or user.seats.exists()):
            messages.warning(request, "Your address is not verified, so it claims no seat. Use your invitation link.")
        raise ImmediateHttpResponse(response)

    def on_authentication_error(self, request: HttpRequest, provider: Any, *args: Any, **said: Any) -> None:
        if error := said.get("exception"):
            logger.error("Single sign-on failed: %s", type(error).__name__)
        messages.warning(request, f"Signing in with {settings.SSO['name']} did not finish. Try again.")
        raise ImmediateHttpResponse(redirect("home"))


def login_page(request: HttpRequest) -> HttpResponse:
    return _may_leave(account.LoginView.as_view(extra_context={"sso": settings.SSO.get("name")})(request))


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    return _leave(request, "login", get_next_redirect_url(request))


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def connect_page(request: HttpRequest) -> HttpResponse:
    _require_set_up()
    is_sent = request.method == "POST"
    # It outlasts the sign-in, so someone who finds a computer unlocked must not be able to do it.
    if is_sent and signed_in(request).check_password(request.POST.get("password", "")):
        return _leave(request, "connect", "/")
    return _may_leave(render(request, "courseware/connect.html", {"sso": settings.SSO["name"], "is_wrong": is_sent}))


@require_safe
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    # It brings in an HTTP client and cryptography, which a site without single sign-on can do without.
    from allauth.socialaccount.providers.openid_connect import views

    _require_set_up()
    return views.callback(request, provider_id)


def _leave(request: HttpRequest, process: str, next_url: str | None) -> HttpResponse:
    _require_set_up()
    try:
        return (
            get_adapter().get_provider(request, settings.SSO_ID).redirect(request, process=process, next_url=next_url)
        )
    except (OSError, KeyError) as error:
        logger.error("BASERATE_OIDC_ISSUER did not give its settings: %s", type(error).__name__)
        raise Unavailable("The sign-in service is not answering. Try again in a moment, or use a password.") from None


def _require_set_up() -> None:
    if not settings.SSO:
        raise NotFound("This site has no single sign-on.")


def _may_leave(response: HttpResponse) -> HttpResponse:
    """A browser applies the policy to every redirect after a form, and a provider can pass through several hosts."""
    if settings.SSO:
        allow(response, "form-action", "*")
    return response
