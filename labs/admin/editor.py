"""The editor's page, and the requests that its script makes."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from courseware.admin import links
from courseware.models import Role
from courseware.refusals import Invalid, Refusal
from courseware.roles import course_for, seats_of, signed_in
from labs.authoring import drafting, previews, samples
from labs.authoring.drafting import Manuscript
from labs.blocks import BLOCKS
from labs.format import parser, pictures
from labs.notebooks import adding, exports


def manuscript_for(request: HttpRequest, course: str, slug: str) -> Manuscript:
    return Manuscript.get(actor := signed_in(request), course_for(actor, course, Role.INSTRUCTOR), slug)


def page_context(request: HttpRequest, found: Manuscript) -> dict[str, Any]:
    urls = {
        name: reverse(f"admin:labs_lab_{name}", args=[found.course.slug, found.slug]) for name in ("write", "publish")
    }
    return {**admin.site.each_context(request), "found": found, "urls": urls}


def editor_page(request: HttpRequest, course: str, slug: str) -> HttpResponse:
    found, actor = manuscript_for(request, course, slug), signed_in(request)
    if request.method == "POST":
        return _act(request, found)
    has_seat = seats_of(actor).filter(course=found.course).exists()
    context = {
        "title": found.lab or found.slug,
        "samples": samples.menu(),
        "enrol": None if has_seat else links.enrol_yourself_link("see the preview", actor, found.course),
        "state": {
            "source": found.source,
            "stamp": found.stamp,
            "key": f"{actor.pk}:{found.course.pk}:{slug}",
            "blocks": list(BLOCKS),
        },
    }
    return render(request, "admin/labs/editor.html", page_context(request, found) | context)


def wanted_in(request: HttpRequest) -> previews.Wanted:
    return previews.Wanted(_number(request, "seed"), "gates" in request.POST, "again" in request.POST)


def _act(request: HttpRequest, found: Manuscript) -> HttpResponse:
    if request.POST.get("do") == "discard":
        drafting.discard(**_naming(request, found), seen=request.POST.get("seen", ""))
        messages.success(request, "The draft is discarded.")
        return redirect("admin:labs_lab_changelist")
    try:
        if (action := ACTIONS.get(request.POST.get("do", ""))) is None:
            raise Invalid(f"`do` is one of: {', '.join(ACTIONS)}, discard.")
        return JsonResponse(action(request, found))
    except Refusal as refusal:
        return JsonResponse({"detail": str(refusal), **refusal.details}, status=refusal.status)


def _save(request: HttpRequest, found: Manuscript) -> dict[str, Any]:
    given: dict[str, Any] = {name: request.POST.get(name, "") for name in ("source", "seen")}
    return {"stamp": drafting.save(**_naming(request, found), **given)}


def _look(request: HttpRequest, found: Manuscript) -> dict[str, Any]:
    seat = seats_of(signed_in(request)).filter(course=found.course, role=Role.INSTRUCTOR).first()
    content = found.content(request.POST.get("source", ""))
    shown: dict[str, Any] = {
        "name": found.slug,
        "source": content.source,
        "sources": content.sources,
        "wanted": wanted_in(request),
    }
    return asdict(previews.look(seat=seat, now=timezone.now(), **shown))


def _insert(request: HttpRequest, found: Manuscript) -> dict[str, Any]:
    source = parser.storable(request.POST.get("source", ""))
    text = request.POST.get("text") or samples.sample_for(source, request.POST.get("sample", ""))
    return samples.insert(source, f"{text.rstrip()}\n", _number(request, "line"))._asdict()


def _add_image(request: HttpRequest, found: Manuscript) -> dict[str, Any]:
    name, data = _file(request, pictures.MAX_BYTES)
    return {"name": drafting.add_file(**_naming(request, found), name=name, file=pictures.picture_from(data))}


def _add_notebook(request: HttpRequest, found: Manuscript) -> dict[str, Any]:
    name, data = _file(request, exports.MAX_BYTES)
    name = drafting.add_file(**_naming(request, found), name=name, file=exports.notebook_from(data))
    source = parser.storable(request.POST.get("source", ""))
    return {"source": adding.with_notebook(source, name, exports.Export.of(data).hosts)}


def _open(request: HttpRequest, found: Manuscript) -> dict[str, Any]:
    return {"source": parser.storable(parser.decode(_file(request, parser.MAX_BYTES)[1]))}


def _file(request: HttpRequest, most: int) -> tuple[str, bytes]:
    if not (file := request.FILES.get("file")):
        raise Invalid("Choose a file first.")
    return str(file.name), file.read(most + 1)


def _number(request: HttpRequest, name: str) -> int:
    return int(text) if (text := request.POST.get(name, "")[:9]).isdecimal() else 0


def _naming(request: HttpRequest, found: Manuscript) -> dict[str, Any]:
    return {"actor": signed_in(request), "course": found.course, "slug": found.slug, "now": timezone.now()}


ACTIONS: dict[str, Callable[[HttpRequest, Manuscript], dict[str, Any]]] = {
    "save": _save,
    "look": _look,
    "insert": _insert,
    "image": _add_image,
    "notebook": _add_notebook,
    "open": _open,
}
