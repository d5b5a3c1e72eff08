"""The least that a save could cost on this stack, served beside the site's own routes."""

from django.db import transaction
from django.urls import path
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from courseware.models import AuditEntry
from courseware.project import urls
from labs.models import Attempt


class Floor(APIView):
    """A sign-in, one UPDATE and one INSERT."""

    def patch(self, request: Request, pk: int) -> Response:
        with transaction.atomic():
            Attempt.objects.filter(pk=pk).update(answers=request.data["answers"])
            AuditEntry.objects.create(action="floor", subject="", at=timezone.now())
        return Response({"revision": 1})


# At an address that the server treats as it does a save's.
urlpatterns = [*urls.urlpatterns, path("api/v1/courses/load/floor/attempt/<int:pk>/", Floor.as_view())]
