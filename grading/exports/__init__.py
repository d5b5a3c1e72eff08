"""Grades as files. A layout is one module that gives rows, and one line here."""

from collections.abc import Callable, Iterable
from datetime import datetime
from decimal import Decimal

from courseware import audit, spreadsheets
from courseware.models import Course
from courseware.refusals import Invalid
from courseware.roles import STAFF, Actor, require_role
from grading import gradebook
from grading.exports import plain

Row = list[str | Decimal]
LAYOUTS: dict[str, Callable[[gradebook.Gradebook], Iterable[Row]]] = {"plain": plain.rows}


def export_grades(*, actor: Actor, course: Course, layout: str = "plain", now: datetime) -> str:
    """The course's grades as CSV, released or not."""
    require_role(actor, course, *STAFF)
    if layout not in LAYOUTS:
        raise Invalid(f"There is no layout {layout!r}. Choose from: {', '.join(LAYOUTS)}.")
    text = spreadsheets.as_csv(LAYOUTS[layout](gradebook.read(course)))
    audit.record(actor, "exported grades", course, course=course, at=now, layout=layout)
    return text
