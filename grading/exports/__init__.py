"""Grades as files. A layout is one function that gives rows, and one line here."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from django.http import HttpResponse

from courseware import audit, spreadsheets
from courseware.models import Course
from courseware.refusals import Invalid
from courseware.roles import STAFF, Actor, require_role, sections_seen_by, students_seen_by
from grading import gradebook
from grading.exports import plain, platforms
from grading.exports.cells import Row, Sheet
from grading.gradebook import Gradebook
from grading.models import Result
from labs.models import Lab

EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Layout(NamedTuple):
    label: str
    rows: Callable[[Sheet], Iterable[Row]]
    is_for_lms: bool = True
    quoting: int = csv.QUOTE_MINIMAL


LAYOUTS = {
    "plain": Layout("One column for each lab", plain.rows, is_for_lms=False),
    "questions": Layout("One column for each question", plain.by_question, is_for_lms=False),
    "canvas": Layout("Canvas", platforms.canvas),
    "moodle": Layout("Moodle", platforms.moodle),
    "brightspace": Layout("Brightspace", platforms.brightspace),
    "blackboard": Layout("Blackboard", platforms.blackboard, quoting=csv.QUOTE_ALL),
}


@dataclass(frozen=True)
class Export:
    name: str
    content: str | bytes
    left_out: list[tuple[str, str]]

    def response(self) -> HttpResponse:
        if isinstance(self.content, str):
            response = spreadsheets.csv_response(self.content, self.name)
        else:
            response = spreadsheets.attachment(
                self.content, EXCEL if self.name.endswith(".xlsx") else "application/zip", self.name
            )
        response["X-Left-Out"] = len(self.left_out)
        return response


def export_grades(
    *,
    actor: Actor,
    course: Course,
    layout: str = "plain",
    labs: Sequence[str] = (),
    section: str = "",
    missing: str = "skip",
    excel: bool = False,
    by_lab: bool = False,
    now: datetime,
) -> Export:
    """Grades, released or not, of the students that the actor may see. `by_lab` zips one file for each lab."""
    book = book_for(actor, course, layout, labs, section)
    if by_lab:
        parts = [_file(replace(book, labs=[lab]), layout, missing, excel, lab.slug) for lab in book.labs]
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for part in parts:
                archive.writestr(
                    part.name, part.content.encode("utf-8-sig") if isinstance(part.content, str) else part.content
                )
        export = Export(f"{course.slug}-grades.zip", file.getvalue(), [one for part in parts for one in part.left_out])
    else:
        export = _file(book, layout, missing, excel, "grades")
    details = {
        "layout": layout,
        "labs": [lab.slug for lab in book.labs],
        "section": section,
        "rows": len(book.students),
    }
    audit.record(actor, "exported grades", course, course=course, at=now, **details)
    return export


def book_for(actor: Actor, course: Course, layout: str, slugs: Sequence[str], section: str) -> Gradebook:
    """Unless labs are named, an LMS gets those that count and that somebody has a grade for."""
    require_role(actor, course, *STAFF)
    if layout not in LAYOUTS:
        raise Invalid(f"There is no layout {layout!r}. Choose from: {', '.join(LAYOUTS)}.")
    labs, seats = gradebook.labs_of(course), students_seen_by(actor, course)
    if strangers := set(slugs) - {lab.slug for lab in labs}:
        raise Invalid(f"There is no lab {min(strangers)!r}. Choose from: {', '.join(lab.slug for lab in labs)}.")
    if slugs:
        labs = [lab for lab in labs if lab.slug in slugs]
    elif LAYOUTS[layout].is_for_lms:
        ready = Result.objects.filter(lab__course=course, is_trial=False).exclude(state=Result.State.AWAITING)
        graded = set(ready.values_list("lab", flat=True).distinct())
        labs = [lab for lab in labs if lab.counts != Lab.Counting.NONE and lab.pk in graded]
    if section:
        sections = {one.name.lower(): one for one in sections_seen_by(actor, course)}
        if section.lower() not in sections:
            raise Invalid(
                f"There is no section {section!r}. Choose from: {', '.join(map(str, sections.values())) or 'none'}."
            )
        seats = seats.filter(section=sections[section.lower()])
    return gradebook.read(course, seats, labs)


def _file(book: Gradebook, layout: str, missing: str, excel: bool, name: str) -> Export:
    rows = LAYOUTS[layout].rows(sheet := Sheet(book, missing))
    content = (
        spreadsheets.as_workbook(rows, "Grades")
        if excel
        else spreadsheets.as_csv(rows, quoting=LAYOUTS[layout].quoting)
    )
    return Export(f"{book.course.slug}-{name}.{'xlsx' if excel else 'csv'}", content, sheet.left_out)
