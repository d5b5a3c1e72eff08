"""Where people make and revoke their own API tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from courseware import accounts
from courseware.refusals import NotFound
from courseware.roles import signed_in


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100)
    # A token outlasts the sign-in, so someone who finds a computer unlocked must not be able to make one.
    password = forms.CharField(strip=False)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def tokens_page(request: HttpRequest) -> HttpResponse:
    user, key = signed_in(request), ""
    if "revoke" in request.POST:
        if not (token := next((one for one in user.tokens.all() if str(one.pk) == request.POST["revoke"]), None)):
            raise NotFound("You have no such token.")
        accounts.revoke_token(actor=user, token=token, now=timezone.now())
        messages.success(request, "The token is revoked.")
        return redirect(request.path)
    if (form := TokenForm(request.POST or None)).is_valid():
        if user.check_password(form.cleaned_data["password"]):
            key = accounts.issue_token(actor=user, user=user, name=form.cleaned_data["name"], now=timezone.now())
            form = TokenForm()
        else:
            form.add_error("password", "That is not your password.")
    return render(request, "courseware/tokens.html", {"form": form, "key": key, "tokens": user.tokens.order_by("id")})
