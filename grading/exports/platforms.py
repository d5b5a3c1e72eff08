"""The files that learning platforms import. They follow each one's documentation or source, and none was tried live."""

import re
from collections.abc import Iterator

from grading.exports.cells import Row, Sheet, figure

# Canvas silently drops a column whose heading holds one of these, in this letter case.
CANVAS_RESERVED = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")


def canvas(sheet: Sheet) -> Iterator[Row]:
    """Canvas reads the first five headings by position, and a closing `(digits)` as an assignment's id."""
    titles = [
        re.sub(r"\((\d+)\)$", r"[\1]", CANVAS_RESERVED.sub(lambda words: words[0].capitalize(), title))
        for title in sheet.titles()
    ]
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles]
    yield ["    Points Possible", "", "", "", "", *(figure(lab.out_of) for lab in sheet.book.labs)]
    for student, scores in sheet.for_lms("lms_id", "student_id", "login", "email", excused="EX"):
        name = f"{student.family_name}, {student.given_name}" if student.given_name else student.name
        yield [name, student.lms_id, student.student_id, student.login or student.email, student.section, *scores]


def moodle(sheet: Sheet) -> Iterator[Row]:
    """One unknown row or word cancels Moodle's whole import, and a backslash escapes a closing quote."""
    yield [
        "First name",
        "Last name",
        "ID number",
        "Username",
        "Email address",
        *(t.rstrip("\\") for t in sheet.titles()),
    ]
    for student, scores in sheet.for_lms("student_id", "login", "email"):
        who = (student.given_name, student.last_name, student.student_id, student.login, student.email)
        yield [*(text.rstrip("\\") for text in who), *scores]


def brightspace(sheet: Sheet) -> Iterator[Row]:
    yield ["OrgDefinedId", "Username", *(f"{title} Points Grade" for title in sheet.titles()), "End-of-Line Indicator"]
    for student, scores in sheet.for_lms("student_id", "login"):
        yield [*(id and f"#{id}" for id in (student.student_id, student.login)), *scores, "#"]


def blackboard(sheet: Sheet) -> Iterator[Row]:
    """Without its own column ids, Blackboard makes new text columns. Filling in its own file avoids that."""
    yield ["Last Name", "First Name", "Username", "Student ID", *sheet.titles()]
    for student, scores in sheet.for_lms("login"):
        yield [student.last_name, student.given_name, student.login, student.student_id, *scores]
