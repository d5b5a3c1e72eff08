from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from courseware import accounts
from courseware.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Token KEY`, checked against the stored hashes."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = accounts.owner_of_token(key)
        if user is None:
            raise AuthenticationFailed("That token is not valid.")
        return user, None
