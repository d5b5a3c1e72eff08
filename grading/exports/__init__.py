"""Grades as files. A layout is one module that gives rows, and one line here."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import datetime
from decimal import Decimal

from courseware import audit
from courseware.models import Course
from courseware.refusals import Invalid
from courseware.roles import STAFF, Actor, require_role
from courseware.templatetags.look import points
from grading import gradebook
from grading.exports import plain

FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")

Row = list[str | Decimal]
LAYOUTS: dict[str, Callable[[gradebook.Gradebook], Iterable[Row]]] = {"plain": plain.rows}


def export_grades(*, actor: Actor, course: Course, layout: str = "plain", now: datetime) -> str:
    """The course's grades as CSV, released or not."""
    require_role(actor, course, *STAFF)
    if layout not in LAYOUTS:
        raise Invalid(f"There is no layout {layout!r}. Choose from: {', '.join(LAYOUTS)}.")
    file = io.StringIO()
    csv.writer(file).writerows(map(_cell, row) for row in LAYOUTS[layout](gradebook.read(course)))
    audit.record(actor, "exported grades", course, course=course, at=now, layout=layout)
    return file.getvalue()


def _cell(value: str | Decimal) -> str:
    if isinstance(value, Decimal):
        return points(value)
    # A spreadsheet would run text that starts like a formula. The apostrophe keeps it text.
    return f"'{value}" if FORMULA.match(unicodedata.normalize("NFKC", value)) else value
