"""Students' grades for a course's labs, in a fixed number of queries."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce

from courseware.models import Course, Enrollment
from grading.models import Result
from labs.models import Lab

# State, hundredths of a point, and hundredths possible. A plain tuple, since a large course has 200,000.
Cell = tuple[int, int, int]
FEW = 500


class Student(NamedTuple):
    seat_id: int
    name: str
    login: str
    student_id: str
    email: str
    family_name: str
    lms_id: str
    section: str

    @property
    def given_name(self) -> str:
        return self.name.removesuffix(self.family_name).strip() if self.family_name else ""

    @property
    def last_name(self) -> str:
        return self.family_name or self.name


@dataclass(frozen=True)
class Gradebook:
    course: Course
    labs: list[Lab]
    students: list[Student]

    @property
    def results(self) -> QuerySet[Result]:
        results = Result.objects.filter(lab__in=self.labs, is_trial=False)
        return results.filter(seat__in=[s.seat_id for s in self.students]) if len(self.students) <= FEW else results

    @cached_property
    def cells(self) -> dict[tuple[int, int], Cell]:
        """By seat id and lab id. There is none where nothing was handed in or ruled."""
        rows = self.results.values_list("seat_id", "lab_id", "state", "hundredths", "hundredths_possible")
        return {row[:2]: row[2:] for row in rows.iterator(20_000)}


def labs_of(course: Course) -> list[Lab]:
    return list(course.labs.select_related("version").defer("version__source"))


def read(course: Course, seats: QuerySet[Enrollment], labs: list[Lab]) -> Gradebook:
    # A login that its holder chose could be a classmate's in the LMS, so only the seat's own is used.
    fields = (
        "id",
        "name",
        "login",
        "student_id",
        "email",
        "family_name",
        "lms_id",
        Coalesce("section__name", Value("")),
    )
    return Gradebook(course, labs, list(map(Student._make, seats.values_list(*fields))))
