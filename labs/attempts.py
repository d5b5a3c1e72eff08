"""Finding a person's attempt at a lab, and holding it while it is written."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import BooleanField, CharField, QuerySet

from analytics.jobs import queue
from courseware import audit
from courseware.models import Course, Enrollment, Role, User
from courseware.prepared import Prepared, Slot
from courseware.refusals import Forbidden, Invalid, NotFound, OtherAccount
from courseware.roles import Actor, course_for, seat_in
from labs.access import access_to
from labs.blocks import base
from labs.blocks.base import Question
from labs.blocks.simulate import job_key_in
from labs.format.document import UNVARIED, Document
from labs.models import PRACTICE, Attempt, Lab, LabVersion, Run
from labs.versions import document_of, on_earlier_data
from labs.work import Work

GRADING = ("worth", "counts", "show_score", "late_penalty", "marks_anonymously")
STATE = ("released_at", "regraded_to_id", "regrade_only_raises")
# Of a version. They are read only the first time that a process meets it.
BULKY = ("source", "tables", "attachments", "bindings", "seeds")
MOST_NAMED = 500
STORED = ("block", "value", "identity", "result", "feedback", "outcome")


@dataclass(frozen=True)
class Address:
    course: str
    lab: str
    attempt_key: str | None = None
    """The attempt that a page was drawn for. Its writes must not land in whoever has signed in since."""
    practice: bool = False

    @property
    def is_practice(self) -> bool:
        return self.practice or (self.attempt_key or "").endswith(PRACTICE)


def lab_for(actor: Actor, address: Address, *roles: Role) -> Lab:
    return _lab_in(course_for(actor, address.course, *roles), address)


def attempt_for(actor: User, address: Address, now: datetime) -> Attempt:
    """The actor's own attempt, begun now if there is none. Until it holds any work, it follows the live version.

    It is the way to everything that a student reads, so it refuses while the lab has yet to open.
    """
    if not (attempt := _find(actor, address)):
        _begin(actor, address, now)
        return attempt_for(actor, address, now)
    access_to(attempt, now).require_opened()
    if attempt.version_id != attempt.lab.version_id and not attempt.is_practice and _is_untouched(attempt):
        with holding(actor, address, now) as attempt:
            if _is_untouched(attempt):
                attempt.version = attempt.lab.live_version
                attempt.seed = seed_for(attempt.seat, attempt.lab)
                attempt.save(update_fields=["version", "seed"])
    return attempt


@contextmanager
def holding(actor: User, address: Address, now: datetime) -> Iterator[Attempt]:
    """A transaction that holds the actor's attempt, so that its writes and its closing happen one at a time.

    Ask `access_to` inside it, and update the attempt's row at most once: PostgreSQL rechecks foreign keys on a
    second update, and would then wait for the lab's row, which a lock holds while it waits for this one.
    """
    while True:
        with transaction.atomic():
            if attempt := _fetch(_to_hold, actor, address):
                _require_addressed(attempt, address)
                yield attempt
                return
        # PostgreSQL drops a row from a join if its version changed during the wait, so look again before beginning.
        if not _find(actor, address):
            # Committed on its own, so that a lock which races the first write finds a row to wait for.
            _begin(actor, address, now)


def hold_lab(lab: Lab) -> None:
    """Take the lab's row, which makes other locks, releases and new attempts wait, and reread its settings."""
    _take(lab, Lab.with_previews.select_for_update().values_list(*GRADING, *STATE).get(pk=lab.pk))


def reread(lab: Lab) -> None:
    """A lab that was fetched beside a held attempt has its settings as they were before the wait."""
    _take(lab, _settings(lab=lab.pk)[0])


def _take(lab: Lab, settings: Sequence[Any]) -> None:
    for name, value in zip((*GRADING, *STATE), settings, strict=True):
        setattr(lab, name, value)


def hold_class(lab: Lab, seats: Collection[int] | None = None) -> list[Attempt]:
    """Hold the lab and its students' graded attempts, or at least those of some seats, until the transaction ends."""
    hold_lab(lab)
    held = graded_attempts(lab)
    if seats is not None and len(seats) <= MOST_NAMED:
        held = held.filter(seat__in=seats)
    return list(held.select_for_update(of=["self"]).order_by("pk"))


def graded_attempts(lab: Lab) -> QuerySet[Attempt]:
    attempts = lab.attempts.filter(seat__role=Role.STUDENT, is_trial=False)
    return attempts.select_related("seat", "version").defer("version__source")


def work_of(attempt: Attempt) -> Work:
    return works_of([attempt])[attempt.pk]


def works_of(attempts: Sequence[Attempt]) -> dict[int, Work]:
    """Each attempt's work by its id, in one query."""
    runs: dict[int, list[base.Run]] = defaultdict(list)
    versions = {attempt.pk: attempt.version_id for attempt in attempts}
    rows = (
        _runs_of_one(attempt=attempts[0].pk)
        if len(attempts) == 1
        else _stored(Run.objects.filter(attempt__in=attempts))
    )
    for id, version, *stored in rows:
        if version == versions[id]:
            runs[id].append(as_run(*stored))
    return {a.pk: Work(lab_of(a), a.answers, runs[a.pk], a.hints_shown, a.gates_passed) for a in attempts}


def as_run(block: str, value: Any, identity: str, result: Any, feedback: str, outcome: Any) -> base.Run:
    return base.Run(block, value, identity, result, feedback, outcome, partial(output_for, identity))


def as_row(attempt: Attempt, number: int, run: base.Run, at: datetime, *, is_copy: bool = False) -> Run:
    stored = {name: getattr(run, name) for name in STORED}
    return Run(attempt=attempt, version_id=attempt.version_id, number=number, at=at, is_copy=is_copy, **stored)


def lab_of(attempt: Attempt) -> Document:
    """The attempt's version of the lab, on the attempt's own data."""
    document = document_of(attempt.version)
    return (on_earlier_data(document, tuple(attempt.earlier)) if attempt.earlier else document).variant(attempt.seed)


def output_for(identity: str) -> dict[str, Any]:
    return queue.output_of(job_key_in(identity))


def question_in(attempt: Attempt, id: str) -> Question:
    """A question that the student has reached."""
    document = document_of(attempt.version)
    if id not in document.questions:
        raise Invalid(f"This lab has no question {id[:64]!r}.")
    if document.gates_above[id] > attempt.gates_passed:
        raise Forbidden(f"`{id}` is behind a gate. Finish the steps above it first.", block=id)
    return document.questions[id]


def answerable(work: Work, question: Question) -> Question:
    if waits := work.waits_for(question):
        raise Forbidden(f"`{question.id}` needs an answer to `{waits[0].id}` first.", block=question.id)
    return question


def restart_trial(*, actor: User, address: Address, now: datetime) -> None:
    """Throw away a student's practice, or a trial by staff, who then meet the live version afresh."""
    with holding(actor, address, now) as attempt:
        if not (attempt.is_practice or (attempt.is_trial and attempt.seat.is_staff)):
            raise Forbidden("Only practice, or a trial by staff, can be started again.")
        audit.record(actor, "restarted trial", attempt.lab, course=attempt.lab.course, at=now)
        attempt.delete()


def seed_for(seat: Enrollment, lab: Lab) -> int:
    """Seats take the pool's variants in turn, so that each is used equally. Staff try the unvaried lab."""
    pool = LabVersion.objects.values_list("seeds", flat=True).get(pk=lab.version_id or 0)
    return pool[(seat.pk + lab.pk) % len(pool)] if pool and lab.uses_variants and not seat.is_staff else UNVARIED


def _is_untouched(attempt: Attempt) -> bool:
    # Submissions belong to a higher app, so they are asked after by name.
    untouched = Attempt.objects.filter(pk=attempt.pk, submissions=None)
    return not attempt.revision and not attempt.hints_shown and untouched.exists()


def _own(*joined: str) -> QuerySet[Attempt]:
    attempts = Attempt.objects.select_related("seat", "lab__course", "version", *joined)
    return attempts.defer(*(f"version__{name}" for name in BULKY)).filter(
        seat__user=Slot("user"),
        seat__dropped=False,
        lab__course__slug=Slot("course", CharField),
        lab__slug=Slot("lab", CharField),
        is_practice=Slot("is_practice", BooleanField),
    )


# The result belongs to a higher app, and comes along by name to save its pages a statement. A held attempt goes
# without, since a joined row is as it was before the wait.
_to_read = Prepared(lambda: _own("result"))
_to_hold = Prepared(lambda: _own().select_for_update(of=["self"]))
_settings = Prepared(lambda: Lab.with_previews.filter(pk=Slot("lab")).values_list(*GRADING, *STATE))
_runs_of_one = Prepared(lambda: _stored(Run.objects.filter(attempt=Slot("attempt"))))


def _stored(runs: QuerySet[Run]) -> QuerySet:
    return runs.order_by("attempt_id", "number").values_list("attempt_id", "version_id", *STORED)


def _fetch(query: Prepared, actor: User, address: Address) -> Attempt | None:
    return next(
        iter(query(user=actor.pk, course=address.course, lab=address.lab, is_practice=address.is_practice)), None
    )


def _find(actor: User, address: Address) -> Attempt | None:
    _require_addressed(attempt := _fetch(_to_read, actor, address), address)
    return attempt


def _require_addressed(attempt: Attempt | None, address: Address) -> None:
    if address.attempt_key and address.attempt_key != (attempt and attempt.key):
        raise OtherAccount("This page belongs to another sign-in.")


def _begin(actor: User, address: Address, now: datetime) -> None:
    seat = seat_in(actor, address.course)
    lab = _lab_in(seat.course, address)
    if address.is_practice:
        raise NotFound("You have not started to practise this lab. Start from the lab’s own page.")
    attempt_of(seat, lab, now)


def attempt_of(seat: Enrollment, lab: Lab, now: datetime) -> Attempt:
    """A seat's attempt, begun if need be, with no check of who is asking or of the lab's dates."""
    begun = {"version_id": lab.version_id, "seed": seed_for(seat, lab), "is_trial": seat.is_staff, "started_at": now}
    return Attempt.objects.get_or_create(seat=seat, lab=lab, is_practice=False, defaults=begun)[0]


def _lab_in(course: Course, address: Address) -> Lab:
    if lab := course.labs.filter(slug=address.lab).first():
        return lab
    raise NotFound("This course has no such lab.")
