"""A grade as a cell of a file. Zero, not handed in, awaiting marking and excused all stay apart."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache

from courseware.spreadsheets import Figure
from grading.gradebook import Cell, Gradebook, Student
from grading.models import Result

MISSING = {
    "skip": "Leave the student out, which changes nothing in the LMS",
    "zero": "Give 0 where nothing was handed in, and leave out the rest",
    "blank": "Leave the cell empty, which can erase a grade in the LMS",
}
AWAITING, EXCUSED = int(Result.State.AWAITING), int(Result.State.EXCUSED)
PLAIN_WORDS = {AWAITING: "awaiting marking", EXCUSED: "excused"}
Row = list[str]


def figure(points: Decimal) -> Figure:
    return Figure(f"{points.normalize():f}")


def writer(out_of: Decimal, words: dict[int, str], absent: str = "") -> Callable[[Cell | None], str]:
    """For one column. A score that was out of something else, as on an earlier version, is scaled to the column's."""
    possible = int(out_of * 100)

    @cache
    def write(cell: Cell | None) -> str:
        if cell is None:
            return absent
        state, earned, own = cell
        if state in (AWAITING, EXCUSED):
            return words.get(state, "")
        return figure(Decimal(earned if own in (0, possible) else (2 * earned * possible + own) // (2 * own)) / 100)

    return write


@dataclass(frozen=True)
class Sheet:
    """What a layout reads."""

    book: Gradebook
    missing: str = "skip"
    left_out: list[tuple[str, str]] = field(default_factory=list)
    """Each student that has no row, and why."""

    def scores(self, words: dict[int, str], absent: str = "") -> Iterator[tuple[Student, Row]]:
        columns, cell = [(lab.pk, writer(lab.out_of, words, absent)) for lab in self.book.labs], self.book.cells.get
        for student in self.book.students:
            seat = student.seat_id
            yield student, [write(cell((seat, lab))) for lab, write in columns]

    def for_lms(self, *matched_by: str, excused: str = "") -> Iterator[tuple[Student, Row]]:
        """The students that the LMS could match, and whose row would erase nothing there."""
        for student, scores in self.scores({EXCUSED: excused}, Figure("0") if self.missing == "zero" else ""):
            if not any(getattr(student, name) for name in matched_by):
                self.left_out.append((student.name, "has no ID or login to be matched by"))
            elif "" in scores and self.missing != "blank":
                self.left_out.append((student.name, f"has no grade for {self.book.labs[scores.index('')].slug}"))
            else:
                yield student, scores

    def titles(self) -> list[str]:
        """An LMS reads two columns with one heading as the same."""
        titles = [" ".join(lab.title.split()) for lab in self.book.labs]
        return [
            title if titles.count(title) == 1 else f"{title}: {lab.slug}"
            for title, lab in zip(titles, self.book.labs, strict=True)
        ]
