"""For staff: a course's links to an LMS, and how each grade stands there."""

from collections import Counter, defaultdict
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from analytics import waiting
from courseware.admin.scoped import ROW_ID
from courseware.models import Course, Role
from courseware.refusals import NotFound
from courseware.roles import STAFF, course_for, has_role, require_role, signed_in, students_seen_by
from grading.lti import links, passback, syncing
from grading.lti.models import Column, Member, Passback, Platform

State = Passback.State
MOST_IN_TROUBLE = 200


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def lms_page(request: HttpRequest, course: str) -> HttpResponse:
    found = course_for(actor := signed_in(request), course, *STAFF)
    code = links.code_for(actor=actor, course=found) if "code" in request.POST else ""
    students = students_seen_by(actor, found)
    columns = list(Column.objects.filter(link__course=found).select_related("lab", "link").order_by("link", "lab"))
    chosen = next((column for column in columns if str(column.pk) == request.GET.get("column")), None)
    every = passback.cells_of(students)
    listed = every.filter(column=chosen) if chosen else every.filter(passback.TROUBLE)
    if "again" in request.POST:
        count = passback.send_again(actor=actor, course=found, cells=listed, now=timezone.now())
        messages.success(request, f"Grades to be sent again: {count}.")
        return redirect(request.get_full_path())
    if "sync" in request.POST or "unlink" in request.POST:
        return _change(request, found)
    if "rematch" in request.POST:
        return _rematch(request, found)
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    for column, state, count in every.values_list("column", "state").annotate(Count("pk")).order_by():
        counts[column][state] = count
    fields = ("member__seat__name", "column__lab__title", "state", "note", "stamped_at")
    rows = listed.order_by("member__seat__name", "pk").values_list(*fields)[: None if chosen else MOST_IN_TROUBLE]
    context: dict[str, Any] = {
        "course": found,
        "is_instructor": has_role(actor, found, Role.INSTRUCTOR),
        "has_platform": Platform.objects.filter(is_active=True).exists(),
        "code": code,
        "links": [
            (link, link.synced_at and found.local_time(link.synced_at))
            for link in found.lms_links.select_related("platform")
        ],
        "states": State.labels,
        "columns": [(column, [counts[column.pk][state] for state in State]) for column in columns],
        "chosen": chosen,
        "rows": [(name, lab, State(state), note, at and found.local_time(at)) for name, lab, state, note, at in rows],
        "unlisted": list(students.filter(lms_members=None).values_list("pk", "name")),
        "matched": "matches" in request.GET and _members(found).values_list("pk", "seat__name", "link__title"),
        "synced": waiting.finished(request),
    }
    return render(request, "grading/lms.html", context)


def _change(request: HttpRequest, course: Course) -> HttpResponse:
    require_role(actor := signed_in(request), course, Role.INSTRUCTOR)
    link = _chosen(course.lms_links.all(), request.POST.get("sync") or request.POST.get("unlink"))
    if "sync" in request.POST:
        asked: dict[str, Any] = {"actor": actor.pk, "link": link.pk, "drops": "drops" in request.POST}
        return waiting.start_and_wait(request, "Syncing the roster", syncing.sync, **asked)
    links.remove_link(actor=actor, link=link, now=timezone.now())
    messages.success(request, f"{link} is unlinked. Seats and work are kept.")
    return redirect(request.path)


def _rematch(request: HttpRequest, course: Course) -> HttpResponse:
    require_role(actor := signed_in(request), course, Role.INSTRUCTOR)
    member, to = _chosen(_members(course), request.POST.get("member")), request.POST.get("seat")
    seat = _chosen(students_seen_by(actor, course), to) if to else None
    links.rematch(actor=actor, member=member, seat=seat, now=timezone.now())
    messages.success(request, "The match is changed.")
    return redirect(request.path)


def _members(course: Course) -> QuerySet[Member]:
    return Member.objects.filter(link__course=course).order_by("seat__name", "pk")


def _chosen(rows: QuerySet, pk: str | None) -> Any:
    if ROW_ID.fullmatch(pk or "") and (row := rows.filter(pk=pk).first()):
        return row
    raise NotFound("That is no longer in this course’s list.")
