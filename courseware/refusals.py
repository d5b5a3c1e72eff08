"""The ways in which a service says no. Pages, the API, admin and commands all show the same message."""

from typing import Any


class Refusal(Exception):
    status = 400
    code = "invalid"

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


class Invalid(Refusal):
    pass


class OtherAccount(Refusal):
    status, code = 401, "other_account"


class Forbidden(Refusal):
    status, code = 403, "forbidden"


class NotFound(Refusal):
    status, code = 404, "not_found"


class Conflict(Refusal):
    """The request would overwrite something newer."""

    status, code = 409, "conflict"


class Final(Refusal):
    """The request would change something that can no longer change."""

    status, code = 409, "final"


class TooLarge(Refusal):
    status, code = 413, "too_large"


class TooMany(Refusal):
    status, code = 429, "too_many"


class Closed(Refusal):
    status, code = 423, "closed"


class TooFast(Refusal):
    """The same request will do later."""

    status, code = 429, "too_fast"


class Unavailable(Refusal):
    status, code = 503, "unavailable"
