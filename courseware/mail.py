"""Sending e-mail, where the operator has named a server."""

from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.http import HttpRequest
from django.template.loader import render_to_string


def is_set_up() -> bool:
    return bool(settings.EMAIL_HOST)


def public_url(path: str, request: HttpRequest | None = None) -> str:
    """A link in an e-mail never takes its host from a request, which anyone can forge."""
    if public := settings.PUBLIC_ADDRESS:
        return f"{public.scheme}://{public.netloc}{path}"
    assert request is not None
    return request.build_absolute_uri(path)


def send(address: str, subject: str, template: str, context: dict[str, Any], connection: Any = None) -> None:
    EmailMessage(
        " ".join(subject.split()), render_to_string(template, context), to=[address], connection=connection
    ).send()
