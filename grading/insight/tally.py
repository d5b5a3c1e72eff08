"""Counts a class's work in one pass over its attempts and one over its runs."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Count, F, QuerySet, TextField
from django.db.models.functions import Cast

from courseware.models import Enrollment
from grading.models import Result
from labs.blocks.choice import Choice
from labs.format.document import Document
from labs.models import Lab, Run

STUCK_AFTER_RUNS = 4
STUCK_AFTER = timedelta(minutes=15)
# Someone who has been away for longer has gone home, and is not stuck.
GONE_AFTER = timedelta(hours=2)


class Stuck(NamedTuple):
    seat: int
    name: str
    block: str
    wrong_runs: int
    hints: int
    minutes: int


@dataclass
class Tally:
    students: int = 0
    working: int = 0
    handed_in: int = 0
    tried: Counter[str] = field(default_factory=Counter)
    """By block, as are those below: how many students."""
    right: Counter[str] = field(default_factory=Counter)
    judged: Counter[str] = field(default_factory=Counter)
    answers: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """As JSON: a quick check's first answer, a quiz question's present one, and anything else's latest run."""
    samples: dict[tuple[str, str], list[int]] = field(default_factory=lambda: defaultdict(list))
    """The ids of the attempts that gave each answer."""
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)
    hints: Counter[tuple[str, int]] = field(default_factory=Counter)
    stuck: list[Stuck] = field(default_factory=list)

    @property
    def not_started(self) -> int:
        return self.students - self.working - self.handed_in


def tally(lab: Lab, document: Document, students: QuerySet[Enrollment], now: datetime) -> Tally:
    mine = {"is_trial": False, "seat__in": students.order_by()}
    attempts, found = lab.attempts.filter(revision__gt=0, **mine), Tally(students.count())
    # By the join alone. Beside `attempt__in`, SQLite would walk that list again for each attempt.
    theirs = {f"attempt__{name}": value for name, value in mine.items()}
    stuck_on = _count_runs(
        found, document, Run.objects.filter(attempt__lab=lab, version=F("attempt__version"), **theirs)
    )
    fields = ("pk", "seat", "seat__name", "answers", "hints_shown", "saved_at", "closed_at", "result__grade")
    drafted = {id: q for id, q in document.questions.items() if not q.is_checked}
    for pk, seat, name, answers, hints, saved_at, closed_at, grade in attempts.values_list(*fields).iterator():
        found.handed_in += bool(grade)
        found.working += not grade
        found.hints.update((id, rung) for id, shown in hints.items() for rung in range(1, shown + 1))
        for id in (id for id, question in drafted.items() if question.is_answered(question.draft_in(answers), ())):
            found.tried[id] += 1
            if isinstance(document.questions[id], Choice):
                found.answers[id][json.dumps(answers[id])] += 1
        quiet, (block, wrong_runs) = now - (saved_at or now), stuck_on.get(pk, ("", 0))
        if (
            not grade
            and not closed_at
            and quiet < GONE_AFTER
            and (wrong_runs >= STUCK_AFTER_RUNS or quiet > STUCK_AFTER)
        ):
            found.stuck.append(Stuck(seat, name, block, wrong_runs, sum(hints.values()), quiet // timedelta(minutes=1)))
    _count_scores(found, document, lab.results.filter(**mine).exclude(grade=None))
    found.stuck.sort(key=lambda one: (-one.wrong_runs, -one.minutes))
    return found


def _count_runs(found: Tally, document: Document, runs: QuerySet[Run]) -> dict[int, tuple[str, int]]:
    """Returns, by attempt, the block with most wrong runs and no right one."""
    # As text, which is counted as it is. Decoding each run's JSON would take most of the time.
    texts = {f"{name}_text": Cast(name, TextField()) for name in ("value", "outcome")}
    rows = runs.filter(block__in=[id for id, q in document.questions.items() if q.is_checked]).annotate(**texts)
    by_block: dict[tuple[int, str], list[tuple[str, str, Any]]] = defaultdict(list)
    for attempt, block, *run in (
        rows.order_by("attempt_id", "number").values_list("attempt", "block", "result", *texts).iterator(20_000)
    ):
        by_block[attempt, block].append(tuple(run))
    stuck_on, slips = dict[int, tuple[str, int]](), Counter[tuple[str, str]]()
    for (attempt, block), tries in by_block.items():
        is_quick = isinstance(document.questions[block], Choice)
        results, answer = [result for result, _, _ in tries], tries[0 if is_quick else -1][1]
        found.tried[block] += 1
        found.answers[block][answer] += 1
        found.samples[block, answer].append(attempt)
        if results[0] != "recorded":
            found.judged[block] += 1
            found.right[block] += results[0] == "right" if is_quick else "right" in results
            slips.update({(block, outcome) for _, _, outcome in tries if outcome})
        if "right" not in results and (wrong := results.count("wrong")) > stuck_on.get(attempt, ("", 0))[1]:
            stuck_on[attempt] = block, wrong
    found.mistakes.update({(block, json.loads(outcome)["mistake"]): count for (block, outcome), count in slips.items()})
    return stuck_on


def _count_scores(found: Tally, document: Document, results: QuerySet[Result]) -> None:
    """A quiz question is judged only once it is handed in."""
    quiz = {
        id: q.points
        for id, q in document.questions.items()
        if q.points and not q.is_checked and not q.is_marked_by_staff
    }
    for scored, count in (
        results.values_list(Cast("grade__scored", TextField())).annotate(Count("pk")).order_by() if quiz else ()
    ):
        for id, points in json.loads(scored).items():
            if id in quiz and points is not None:
                found.judged[id] += count
                found.right[id] += count * (Decimal(points) >= quiz[id])
