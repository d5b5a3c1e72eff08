from dataclasses import dataclass

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from courseware.models import Enrollment
from courseware.roles import seat_in, signed_in
from grading.grades import current_grades
from grading.standing import Standing
from labs import access
from labs.attempts import works_of
from labs.format.document import Document
from labs.models import Attempt, Lab, Lock, rules_on
from labs.versions import document_of
from labs.work import Work


@dataclass(frozen=True)
class Row:
    lab: Lab
    document: Document
    standing: Standing
    is_locked_for_class: bool


@require_safe
@login_required
def course_page(request: HttpRequest, course: str) -> HttpResponse:
    seat = seat_in(signed_in(request), course)
    rows = _rows(seat)
    context = {
        "seat": seat,
        "course": seat.course,
        "rows": rows,
        "handed_in": sum(bool(row.standing.grade) for row in rows),
        "current": next((row for row in rows if row.standing.can_submit), None),
    }
    return render(request, "grading/course.html", context)


def _rows(seat: Enrollment) -> list[Row]:
    labs = seat.course.labs.select_related("version").defer("version__source")
    graded = (
        seat.attempts.filter(is_practice=False, version__is_preview=False)
        .select_related("version", "result")
        .defer("version__source")
    )
    attempts, works, grades = {a.lab_id: a for a in graded}, works_of(list(graded)), current_grades(list(graded))
    all_rules, now = list(rules_on(seat).filter(lab__course=seat.course)), timezone.now()
    rows = []
    for lab in labs:
        attempt = attempts.get(lab.pk) or Attempt(seat=seat, version=lab.live_version)
        attempt.lab, document = lab, document_of(attempt.version)
        rules = [rule for rule in all_rules if rule.lab_id == lab.pk]
        work = works.get(attempt.pk) or Work(document)
        standing = Standing(attempt, work, grades.get(attempt.pk), access.decide(seat, lab, rules, now))
        is_locked = any(rule.kind == Lock.own_kind and not rule.seat_id and not rule.section_id for rule in rules)
        rows.append(Row(lab, document, standing, is_locked))
    return rows
