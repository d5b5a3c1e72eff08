"""The page between a change and its publishing: the faults, the difference, and what it would do to students."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from analytics import waiting
from courseware.admin.scoped import ROW_ID
from courseware.local_times import LocalTimeField, localise
from courseware.refusals import NotFound
from courseware.roles import signed_in
from labs.admin.editor import manuscript_for, page_context
from labs.authoring import drafting, publishing
from labs.authoring.drafting import Manuscript
from labs.contents import Content

MAX_QUOTED = 200


class PublishForm(forms.Form):
    moves = forms.TypedChoiceField(choices=[("yes", ""), ("no", "")], coerce="yes".__eq__, required=False)
    opens_at = LocalTimeField(label="Opens", required=False)
    replaces = forms.BooleanField(required=False)

    def __init__(self, found: Manuscript, review: dict[str, Any], data: Any) -> None:
        super().__init__(data)
        self.course = found.course
        self.overtaken_by = found.overtaken_by if review["proposal"]["origin"] == "draft" else None
        self.fields["replaces"].required = bool(self.overtaken_by)
        self.fields["moves"].required = bool(review.get("effect", {}).get("moved"))

    def clean(self) -> None:
        localise(self, self.course)


def start_review(request: HttpRequest, found: Manuscript, content: Content, origin: str) -> HttpResponse:
    back = reverse("admin:labs_lab_publish", args=[found.course.slug, found.slug])
    proposal = publishing.proposal_of(signed_in(request), found, content, origin)
    return waiting.start_and_wait(request, "Checking the lab", publishing.review, back=back, **proposal)


def review_page(request: HttpRequest, course: str, slug: str) -> HttpResponse:
    found, done = manuscript_for(request, course, slug), waiting.finished(request)
    if done is None and request.method == "POST":
        return _start(request, found)
    if done is None:
        return redirect("admin:labs_lab_write", course, slug)
    if "published" in done:
        messages.success(request, _published(done))
        return redirect("admin:labs_lab_change", done["lab"])
    form = PublishForm(found, done, request.POST if request.method == "POST" else None)
    if "problems" not in done and form.is_valid():
        opens_at, moves = form.cleaned_data["opens_at"], bool(form.cleaned_data["moves"])
        chosen = {"moves": moves, "opens_at": opens_at and opens_at.isoformat()}
        return waiting.start_and_wait(request, "Publishing", publishing.publish, **chosen, **done["proposal"])
    source = done["proposal"]["content"]["source"]
    lines, base = source.split("\n"), found.lab and found.lab.versions.filter(pk=done["proposal"]["base"] or 0).first()
    context = {
        **done,
        "title": f"Publish “{done.get('title') or found.lab or slug}”",
        "form": form,
        "base": base,
        "problems": [(n, why, "".join(lines[n - 1 : n])[:MAX_QUOTED]) for n, why in done.get("problems", ())],
        "difference": drafting.difference(base.source, source) if base else [],
    }
    return render(request, "admin/labs/review.html", page_context(request, found) | context)


def _start(request: HttpRequest, found: Manuscript) -> HttpResponse:
    if not (number := request.POST.get("restore")):
        return start_review(request, found, found.content(found.source), "draft")
    if found.lab and ROW_ID.fullmatch(number) and (version := found.lab.versions.filter(number=number).first()):
        return start_review(request, found, Content.of(version), "version")
    raise NotFound("This lab has no such version.")


def _published(done: dict[str, Any]) -> str:
    moved = f" Students moved to it: {done['moved']}." * bool(done["moved"])
    behind = f" Students who stay on an earlier version: {done['behind']}. Regrade scores them by the new keys."
    return f"Version {done['published']} is live.{moved}{behind * bool(done['behind'])}"
