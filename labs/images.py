"""Serves a lab's image. Its address is its digest, which only a page that may show it gives away."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from analytics import datasets
from analytics.digests import digest_of
from analytics.models import Dataset
from courseware.refusals import NotFound
from labs.format.pictures import MAX_BYTES, TYPES

HEADERS = {
    "Cache-Control": "private, max-age=31536000, immutable",
    # An SVG that is opened by itself is a document, and could otherwise run script as this site.
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:",
}


@require_safe
@login_required
def image_file(request: HttpRequest, digest: str, kind: str) -> HttpResponse:
    is_small = Dataset.objects.filter(pk=digest, size__lte=MAX_BYTES).exists()
    if kind not in TYPES or not is_small or digest_of(data := datasets.read(digest), "image") != digest:
        raise NotFound("There is no such image.")
    return HttpResponse(data, content_type=TYPES[kind], headers=HEADERS)
