"""Moving attempts to a later version of their lab. It deletes nothing, and each student keeps their data."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from analytics.jobs import queue
from courseware import audit
from courseware.batches import batches
from courseware.models import Role
from courseware.roles import Actor, require_role
from labs import attempts, replaying, simulations
from labs.blocks.sealed import Sealed
from labs.format import check
from labs.format.document import Document
from labs.models import Attempt, HintReveal, Lab, LabVersion, Run
from labs.versions import document_of, on_earlier_data
from labs.work import Work

# On SQLite, saves wait for each batch.
BATCH = 100
MOVED = ["version", "earlier", "answers", "set_aside", "revision", "revisions", "gates_passed", "committed"]
Progress = Callable[[float], None]


@dataclass(frozen=True)
class Move:
    """One attempt as it would be."""

    attempt: Attempt
    work: Work
    run_times: list[datetime]
    set_aside: list[dict[str, Any]]
    rejudged: set[str]
    """The blocks in which a run gets another result."""


@dataclass
class Effect:
    """On a class. Each count is of students."""

    moved: int = 0
    own_data: int = 0
    set_aside: Counter[str] = field(default_factory=Counter)
    """By block, as is the next."""
    rejudged: Counter[str] = field(default_factory=Counter)
    held_back: Counter[str] = field(default_factory=Counter)
    """By reason."""

    def note(self, move: Move) -> None:
        self.moved += 1
        self.own_data += bool(move.work.lab.data_from)
        self.set_aside.update(move.attempt.answers.keys() - move.work.answers.keys())
        self.rejudged.update(move.rejudged)


def open_attempts(lab: Lab) -> QuerySet[Attempt]:
    """Those with work that has not been handed in. A submission rests on its version, and is regraded instead."""
    return attempts.graded_attempts(lab).filter(submissions=None).exclude(revision=0, hints_shown={})


def foresee(lab: Lab, document: Document, progress: Progress) -> Effect:
    """What moving to this text would do. It changes nothing."""
    effect, behind = Effect(), open_attempts(lab).exclude(version__digest=document.digest)
    faults = _faults_on_own_data(behind, document, progress)
    for seats in _batches(behind, progress):
        _plan(list(behind.filter(seat__in=seats)), document, faults, effect)
    return effect


def move_attempts(
    *, actor: Actor, version: LabVersion, progress: Progress = lambda share: None, now: datetime
) -> Effect:
    """It commits in batches and skips those that have moved, so it can be run again."""
    lab, document, effect = version.lab, document_of(version), Effect()
    require_role(actor, lab.course, Role.INSTRUCTOR)
    behind = open_attempts(lab).filter(version__number__lt=version.number)
    faults = _faults_on_own_data(behind, document, progress)
    for seats in _batches(behind, progress):
        with transaction.atomic():
            # Asked again once they are held, since one may have been handed in meanwhile.
            attempts.hold_class(lab, seats)
            if moves := _plan(list(behind.filter(seat__in=seats)), document, faults, effect):
                _store(moves, version)
                details = {"version": version.number, "students": audit.listed(move.attempt.seat for move in moves)}
                audit.record(actor, "moved attempts", lab, course=lab.course, at=now, **details)
    return effect


def adopt(attempt: Attempt, work: Work) -> None:
    """Put carried-over work into a held attempt, without storing it."""
    before = attempts.lab_of(attempt).questions
    attempt.revision += 1
    changed = (id for id in {*attempt.answers, *work.answers} if attempt.answers.get(id) != work.answers.get(id))
    attempt.revisions |= dict.fromkeys(changed, attempt.revision)
    attempt.answers, attempt.hints_shown, attempt.gates_passed = dict(work.answers), dict(work.hints), work.gates_passed
    attempt.committed = [id for id, q in work.lab.questions.items() if q.is_final(work.runs_of(id))]
    for block, asked in list(attempt.jobs.items()):
        if not replaying.takes(work.lab, block, before[block].form, asked["value"]):
            del attempt.jobs[block]
            queue.detach(seat=attempt.seat, slot=simulations.slot(attempt, block))


def _batches(behind: QuerySet[Attempt], progress: Progress) -> Iterator[Sequence[int]]:
    seats = list(behind.order_by("pk").values_list("seat", flat=True))
    for done, batch in enumerate(batches(seats, BATCH)):
        progress(done * BATCH / len(seats))
        yield batch


def _lab_for(attempt: Attempt, document: Document) -> Document:
    return on_earlier_data(document, (*attempt.earlier, attempt.version.digest)).variant(attempt.seed)


def _faults_on_own_data(behind: QuerySet[Attempt], document: Document, progress: Progress) -> dict[tuple, str]:
    """Publishing checked the text on its own data and pool. Checking is slow, so it comes before any row is held."""
    faults = {(document.digest, seed): "" for seed in [document.seed, *document.pool]}
    for attempt in behind.defer("answers"):
        lab = _lab_for(attempt, document)
        if (lab.digest, lab.seed) not in faults:
            found = check.faults(lab, lambda: progress(0))
            faults[lab.digest, lab.seed] = f"On their data, line {found[0].line} fails. {found[0]}" if found else ""
    return faults


def _plan(batch: list[Attempt], document: Document, faults: dict[tuple, str], effect: Effect) -> list[Move]:
    works, made, paid = attempts.works_of(batch), defaultdict(list), defaultdict[int, dict](dict)
    originals = Run.objects.filter(attempt__in=batch, is_copy=False).select_related("version").defer("version__source")
    for row in originals.order_by("id"):
        made[row.attempt_id].append(row)
    reveals = HintReveal.objects.filter(attempt__in=batch).order_by("id")
    for id, block, number, price in reveals.values_list(
        "attempt", "rung__ladder__block", "rung__number", "rung__price"
    ):
        paid[id][block, number] = price
    moves = []
    for attempt in batch:
        lab = _lab_for(attempt, document)
        reason = faults.get((lab.digest, lab.seed), "They began just now.") or _spent_look(made[attempt.pk], lab)
        if reason:
            effect.held_back[reason] += 1
        else:
            moves.append(_carried(attempt, works[attempt.pk], lab, made[attempt.pk], paid[attempt.pk]))
            effect.note(moves[-1])
    return moves


def _form(row: Run) -> str:
    return document_of(row.version).questions[row.block].form


def _spent_look(made: Collection[Run], lab: Document) -> str:
    """Moving must not give a look at sealed rows back."""
    for row in made:
        is_look = isinstance(question := lab.questions.get(row.block), Sealed) and question.form == _form(row)
        if is_look and not replaying.takes(lab, row.block, _form(row), row.value):
            return f"They have spent a look at `{row.block}` on a setting that it no longer has."
    return ""


def _carried(attempt: Attempt, old: Work, lab: Document, made: list[Run], paid: dict[tuple, Decimal]) -> Move:
    """Runs and answers that an earlier move left behind come back if they fit again."""
    made = [row for row in made if replaying.takes(lab, row.block, _form(row), row.value)]
    runs = [attempts.as_run(*(getattr(row, name) for name in attempts.STORED)) for row in made]
    work, kept = replaying.judged_again(old, lab, runs)
    current = [{"block": id, "form": old.lab.questions[id].form, "value": value} for id, value in old.answers.items()]
    every = [*attempt.set_aside, *current]
    # Of two that fit, the later one is taken.
    taken = {one["block"]: one for one in every if replaying.takes(lab, **one)}
    results = {(run.block, run.identity): run.result for run in old.runs}
    return Move(
        attempt,
        replace(work, answers={id: one["value"] for id, one in taken.items()}, hints=_hints(lab, paid)),
        [made[place].at for place in kept],
        [one for one in every if one is not taken.get(one["block"])],
        {run.block for run in work.runs if results.get((run.block, run.identity), run.result) != run.result},
    )


def _hints(lab: Document, paid: dict[tuple, Decimal]) -> dict[str, int]:
    """A hint whose price has risen is put away again, since a student sees a price before paying it."""
    shown: dict[str, int] = {}
    for id, question in lab.questions.items():
        for number, rung in enumerate(question.hints.rungs if question.hints else (), 1):
            if rung.price > paid.get((id, number), -1):
                break
            shown[id] = number
    return shown


def _store(moves: list[Move], version: LabVersion) -> None:
    copies: list[Run] = []
    for move in moves:
        adopt(attempt := move.attempt, move.work)
        attempt.earlier, attempt.version = [*attempt.earlier, attempt.version.digest], version
        attempt.set_aside = move.set_aside
        for number, (run, at) in enumerate(zip(move.work.runs, move.run_times, strict=True), 1):
            copies.append(attempts.as_row(attempt, number, run, at, is_copy=True))
    Run.objects.bulk_create(copies)
    Attempt.objects.bulk_create(
        [move.attempt for move in moves],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*MOVED, "hints_shown", "jobs"],
    )
