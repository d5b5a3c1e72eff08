"""Every student's current grade for every lab of a course, in a fixed number of queries."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Lower

from courseware.models import Course, Enrollment, Role
from grading.models import Grade
from labs.models import Lab


class Cell(NamedTuple):
    submission_id: int
    score: Decimal
    max_score: Decimal
    awaiting_marking: bool
    is_automatic: bool


class Student(NamedTuple):
    seat_id: int
    name: str
    login: str
    student_id: str
    email: str


@dataclass(frozen=True)
class Gradebook:
    course: Course
    labs: list[Lab]
    students: list[Student]
    cells: dict[tuple[int, int], Cell]
    """By seat id and lab id. There is none where nothing was handed in."""


def students_of(course: Course) -> QuerySet[Enrollment]:
    return course.seats.filter(role=Role.STUDENT, dropped=False).order_by(Lower("name"), "id")


def read(course: Course, seats: QuerySet[Enrollment] | None = None) -> Gradebook:
    """The whole class, or some of `students_of(course)`."""
    people = (students_of(course) if seats is None else seats).values_list(
        "id", "name", "login", "user__username", "student_id", "email"
    )
    students = [Student(id, name, login or account or "", *rest) for id, name, login, account, *rest in people]
    events = Grade.objects.oldest_first().filter(submission__attempt__lab__course=course)
    if seats is not None:
        events = events.filter(submission__attempt__seat__in=[student.seat_id for student in students])
    rows = events.values_list(
        *("submission__attempt__seat_id", "submission__attempt__lab_id"),
        *("submission_id", "score", "max_score", "awaiting_marking", "submission__is_automatic"),
    )
    labs = list(course.labs.select_related("version").defer("version__source"))
    return Gradebook(course, labs, students, {row[:2]: Cell(*row[2:]) for row in rows.iterator()})
