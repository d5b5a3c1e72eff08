from collections.abc import Iterator
from decimal import Decimal

from grading.gradebook import Cell, Gradebook


def rows(book: Gradebook) -> Iterator[list[str | Decimal]]:
    """One row for each student, and one column for each lab, headed by its slug."""
    yield ["name", "login", "student_id", "email", *(lab.slug for lab in book.labs)]
    for student in book.students:
        scores = (_score(book.cells.get((student.seat_id, lab.pk))) for lab in book.labs)
        yield [student.name, student.login, student.student_id, student.email, *scores]


def _score(cell: Cell | None) -> str | Decimal:
    """Blank where nothing was handed in, which is not a zero. Part of a score is not a grade either."""
    return "" if cell is None else "awaiting marking" if cell.awaiting_marking else cell.score
