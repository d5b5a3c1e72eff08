"""A refusal as a page or as JSON."""

from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from courseware.refusals import Invalid, Refusal, TooLarge


def page_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return render(request, "courseware/refused.html", {"reason": refusal}, status=refusal.status)


def bare_response(request: HttpRequest, refusal: Refusal, *, retry_after: int = 0) -> HttpResponse:
    """As JSON or as a page, by the address. It needs no database, and reads none of the request's body."""
    headers = {"Retry-After": str(retry_after)} if retry_after else {}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": str(refusal), "code": refusal.code}, status=refusal.status, headers=headers)
    page = render_to_string("courseware/refused.html", {"reason": refusal})
    return HttpResponse(page, status=refusal.status, headers=headers)


def api_response(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error has a sentence in `detail` and a word for programs in `code`."""
    if isinstance(error, RequestDataTooBig):
        error = TooLarge(f"A request can hold at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB.")
    elif isinstance(error, RecursionError):
        error = Invalid("The JSON is nested too deeply.")
    if isinstance(error, Refusal):
        return Response({"detail": str(error), "code": error.code, **error.details}, status=error.status)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, APIException):
        is_field_error = isinstance(error, ValidationError)
        response.data = {"detail": _sentence(error.detail), "code": "invalid" if is_field_error else error.default_code}
    return response


def _sentence(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{field}: {_sentence(errors)}" for field, errors in detail.items())
    return " ".join(map(_sentence, detail)) if isinstance(detail, list) else str(detail)
