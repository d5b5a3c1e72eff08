from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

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
    questions = [[id for id, q in document_of(lab.live_version).questions.items() if q.points] for lab in labs]
    found = sheet.book.results.exclude(grade=None).values_list(
        "seat", "lab", "days_late", "grade__scored", "grade__marks"
    )
    asked = dict(zip((lab.pk for lab in labs), questions, strict=True))
    details = {
        (seat, lab): [
            *(_part(marks[id]["points"] if id in marks else scored.get(id, "")) for id in asked[lab]),
            _part(str(days)),
        ]
        for seat, lab, days, scored, marks in found.iterator()
    }
    yield [
        *PERSON,
        "section",
        *(name for lab in labs for name in [*(f"{lab.slug}.{id}" for id in [*asked[lab.pk], "days-late"]), lab.slug]),
    ]
    for student, scores in sheet.scores(PLAIN_WORDS):
        row = [*student[1:5], student.section]
        for lab, score in zip(labs, scores, strict=True):
            row += [*details.get((student.seat_id, lab.pk), [""] * (len(asked[lab.pk]) + 1)), score]
        yield row


@lru_cache(maxsize=1_000)
def _part(points: str | None) -> str:
    return PLAIN_WORDS[AWAITING] if points is None else points and figure(Decimal(points))
