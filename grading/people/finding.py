from dataclasses import dataclass
from typing import Self

from django.db.models import Q, QuerySet

from courseware import accounts
from courseware.models import AuditEntry, Course, Enrollment, User
from courseware.refusals import NotFound


@dataclass(frozen=True)
class Person:
    """An account with all its seats, or a seat that no account has claimed."""

    user: User | None
    seats: list[Enrollment]

    @classmethod
    def of(cls, row: User | Enrollment) -> Self:
        user = row if isinstance(row, User) else row.user
        seats = user.seats.all() if user else Enrollment.objects.filter(pk=row.pk)
        return cls(user, list(seats.select_related("course", "section").order_by("id")))

    @classmethod
    def named(cls, name: str, course: Course | None) -> Self:
        if not course:
            if user := accounts.find_account(name):
                return cls.of(user)
            raise NotFound(f"There is no account {name!r}. For a seat that has none, add --course.")
        known_as = Q(login__iexact=name) | Q(email__iexact=name) | Q(student_id=name)
        if not name or len(seats := list(course.seats.filter(known_as))) != 1:
            raise NotFound(f"The course has no single seat with the login, e-mail or student ID {name!r}.")
        return cls.of(seats[0])

    def __str__(self) -> str:
        return self.user.username if self.user else str(self.seats[0])

    @property
    def own_entries(self) -> QuerySet[AuditEntry]:
        """Those that are by this person or about them alone."""
        theirs = Q(about_seat__in=[seat.pk for seat in self.seats])
        if self.user:
            theirs |= Q(actor=self.user) | Q(about_account=self.user.pk)
        return AuditEntry.objects.filter(theirs).order_by("id")

    @property
    def shared_entries(self) -> QuerySet[AuditEntry]:
        """Those that list students, of whom this person may be one."""
        return AuditEntry.objects.filter(course__in=[seat.course for seat in self.seats], details__has_key="students")
