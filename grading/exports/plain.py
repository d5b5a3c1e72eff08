import json
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from django.db.models import TextField
from django.db.models.functions import Cast

from grading.exports.cells import AWAITING, PLAIN_WORDS, Row, Sheet, figure
from labs.versions import document_of

PERSON = ["name", "login", "student_id", "email"]


def rows(sheet: Sheet) -> Iterator[Row]:
    """One row for each student, and one column for each lab, headed by its slug."""
    yield [*PERSON, *(lab.slug for lab in sheet.book.labs)]
    for student, scores in sheet.scores(PLAIN_WORDS):
        yield [*student[1:5], *scores]


def by_question(sheet: Sheet) -> Iterator[Row]:
    """Before each lab's grade, its questions' points as marked, with no penalty or scaling, and its days late."""
    labs = sheet.book.labs
    asked = {lab.pk: [id for id, q in document_of(lab.live_version).questions.items() if q.points] for lab in labs}

    # Many students have the same points, so each distinct text is decoded once.
    @lru_cache(maxsize=10_000)
    def cells(lab: int, days: int, scored: str, marks: str) -> Row:
        parts = json.loads(scored) | {id: mark["points"] for id, mark in json.loads(marks).items()}
        return [*(_part(parts.get(id, "")) for id in asked[lab]), _part(str(days))]

    texts = (Cast(f"grade__{name}", TextField()) for name in ("scored", "marks"))
    found = sheet.book.results.exclude(grade=None).values_list("seat", "lab", "days_late", *texts)
    details = {row[:2]: cells(*row[1:]) for row in found.iterator(20_000)}
    blanks = {lab: [""] * (len(ids) + 1) for lab, ids in asked.items()}
    yield [
        *PERSON,
        "section",
        *(name for lab in labs for name in [*(f"{lab.slug}.{id}" for id in [*asked[lab.pk], "days-late"]), lab.slug]),
    ]
    for student, scores in sheet.scores(PLAIN_WORDS):
        row = [*student[1:5], student.section]
        for lab, score in zip(asked, scores, strict=True):
            row += [*details.get((student.seat_id, lab), blanks[lab]), score]
        yield row


def _part(points: str | None) -> str:
    return PLAIN_WORDS[AWAITING] if points is None else points and figure(Decimal(points))
