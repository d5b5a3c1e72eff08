from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth.hashers import Argon2PasswordHasher
from django.http import HttpRequest

from courseware.models import User
from courseware.prepared import Prepared, Slot

_active_with_id = Prepared(lambda: User.objects.filter(pk=Slot("id"), is_active=True))


class PasswordHasher(Argon2PasswordHasher):
    """OWASP's smallest Argon2id setting. Django's default is too slow for a class that signs in at once."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1


class Backend(AuthenticationBackend):
    """With the query that every request makes prepared once."""

    def get_user(self, user_id: int) -> User | None:
        return next(iter(_active_with_id(id=user_id)), None)


class AccountAdapter(DefaultAccountAdapter):
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "username_password_mismatch": "That login and password do not match.",
        "too_many_login_attempts": "Too many wrong passwords for this login. Try again in five minutes.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return "/"

    def add_message(self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kw: Any) -> None:
        # The next page shows well enough that signing in or out has worked.
        if not message_template.endswith(("logged_in.txt", "logged_out.txt")):
            super().add_message(request, level, message_template, *args, **kw)
