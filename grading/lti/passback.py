"""Keeps a platform's gradebook equal to what students may see here.

Nothing that changes a grade has to call this. A worker's clock finds the cells whose basis has changed, and each is
worked out afresh as it is sent, so only the latest grade goes and a killed worker loses nothing.
"""

import time
from datetime import datetime, timedelta
from functools import cache, partial
from typing import Any
from urllib.parse import urlsplit

from django.db.models import F, Func, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone

from courseware import audit
from courseware.batches import batches
from courseware.models import Course, Enrollment, User
from courseware.roles import STAFF, require_role, students_seen_by
from grading.lti.client import Client, Refused, Unreached
from grading.lti.messages import SCOPE
from grading.lti.models import Passback
from grading.models import Result
from grading.results import shown_result
from labs.models import Lab

State = Passback.State
BASIS = (
    *("state", "hundredths", "hundredths_possible", "grade", "attempt__released_at", "attempt__version"),
    *("lab__show_score", "lab__counts", "lab__released_at", "seat__dropped", "seat__role"),
)
LEASE = timedelta(minutes=1)
# Moodle refuses a score in the same second as the last.
APART = timedelta(seconds=1)
FIRST_WAIT, LONGEST_WAIT = 5, 30 * 60
UNKNOWN = "?"
TROUBLE = Q(state=State.REFUSED) | Q(state=State.WAITING, tries__gt=0)


def notice_changes(now: datetime) -> None:
    stale = _cells().filter(next_try=None).exclude(basis=F("present"))
    # Read first, since on SQLite an UPDATE would hold up saves for as long as it searched.
    for batch in batches(list(stale.values_list("pk", flat=True))):
        Passback.objects.filter(pk__in=batch, next_try=None).update(state=State.WAITING, note="", next_try=now)


def due(now: datetime) -> QuerySet[Passback]:
    return Passback.objects.filter(next_try__lte=now, column__link__platform__is_active=True)


def send_due(seconds: float) -> None:
    """Until none is due or the time is up."""
    client_for, ends = cache(partial(Client, scope=f"{SCOPE}score")), time.monotonic() + seconds
    while time.monotonic() < ends and (
        pk := due(now := timezone.now()).order_by("next_try").values_list("pk", flat=True).first()
    ):
        if not Passback.objects.filter(pk=pk, next_try__lte=now).update(next_try=now + LEASE):
            continue
        if cell := _cells().select_related("member", "column__link__platform").filter(pk=pk).first():
            _settle(cell, client_for(cell.column.link.platform), now)


def cells_of(students: QuerySet[Enrollment]) -> QuerySet[Passback]:
    return Passback.objects.filter(member__seat__in=students.order_by())


def send_again(*, actor: User, course: Course, cells: QuerySet[Passback], now: datetime) -> int:
    require_role(actor, course, *STAFF)
    theirs = cells.filter(member__seat__in=students_seen_by(actor, course)).exclude(held="")
    count = theirs.update(state=State.WAITING, held=UNKNOWN, note="", tries=0, next_try=now)
    audit.record(actor, "sent grades again", course, course=course, at=now, grades=count)
    return count


def _cells() -> QuerySet[Any]:
    result = Result.objects.filter(lab=OuterRef("column__lab"), seat=OuterRef("member__seat"), is_trial=False)
    # Django's Concat nests its parts, deeper than SQLite can parse.
    parts = (Coalesce(Cast(name, TextField()), Value(""), output_field=TextField()) for name in BASIS)
    basis = Func(*parts, template="%(expressions)s", arg_joiner=" || '|' || ", output_field=TextField())
    present = Coalesce(Subquery(result.values_list(basis)), Value(""), output_field=TextField())
    return Passback.objects.annotate(present=present)


def _settle(cell: Any, client: Client, now: datetime) -> None:
    row = Passback.objects.filter(pk=cell.pk)
    state, note, score = _decide(cell)
    wanted = " ".join(map(str, score.values())) if score else ""
    if score is not None and wanted != cell.held:
        if cell.stamped_at and now < cell.stamped_at + APART:
            row.update(next_try=cell.stamped_at + APART)
            return
        row.update(held=UNKNOWN, stamped_at=now, note="")
        try:
            _post(cell, client, score, now)
            row.update(held=wanted)
        except Refused as refusal:
            state, note = State.REFUSED, str(refusal)
        except Unreached as refusal:
            later = timezone.now() + timedelta(seconds=min(FIRST_WAIT * 2 ** min(cell.tries, 10), LONGEST_WAIT))
            row.update(note=str(refusal), tries=cell.tries + 1, next_try=later + APART)
            # The rest would only wait for the same platform, one after another. They go first next time.
            due(now).filter(column__link=cell.column.link).update(
                note=str(refusal), tries=F("tries") + 1, next_try=later
            )
            return
    row.update(state=state, note=note, basis=cell.present, tries=0, next_try=None)


def _decide(cell: Passback) -> tuple[Passback.State, str, dict[str, Any] | None]:
    """How the cell stands, and the score that the platform should have. Empty clears it, and None leaves it alone."""
    results = Result.objects.filter(lab=cell.column.lab_id, seat=cell.member.seat_id, is_trial=False)
    result = (
        results.select_related("attempt__lab", "attempt__seat", "attempt__version", "grade__submission")
        .defer("attempt__version__source")
        .first()
    )
    if not result or result.is_excused:
        return (State.HELD, "Excused", {}) if result else (State.NONE, "", {})
    attempt = result.attempt
    if attempt.seat.dropped or attempt.seat.is_staff or cell.member.has_left:
        return State.HELD, "No longer a student here", None
    if attempt.lab.counts == Lab.Counting.NONE or not result.hundredths_possible:
        return State.HELD, "The lab does not count, or has no points", None
    if result.is_awaiting or not shown_result(attempt):
        return State.HELD, "Awaiting marking" if result.is_awaiting else "Not shown to the student yet", None
    score: dict[str, Any] = {"scoreGiven": float(result.points), "scoreMaximum": float(result.out_of)}
    if result.grade:
        score["submittedAt"] = _written(result.grade.submission.submitted_at)
    return State.SENT, str(result), score


def _post(cell: Passback, client: Client, score: dict[str, Any], now: datetime) -> None:
    body = {"userId": cell.member.subject, "timestamp": _written(now), **score}
    body |= {"activityProgress": "Completed", "gradingProgress": "FullyGraded"}
    # Canvas would otherwise count each score as a new attempt, made now.
    canvas = body["https://canvas.instructure.com/lti/submission"] = {"new_submission": False}
    if submitted_at := body.pop("submittedAt", None):
        body["submission"], canvas["submitted_at"] = {"submittedAt": submitted_at}, submitted_at
    column = urlsplit(cell.column.url)
    url = column._replace(path=f"{column.path.rstrip('/')}/scores").geturl()
    client.call("POST", url, {"Content-Type": "application/vnd.ims.lis.v1.score+json"}, json=body)


def _written(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")
