from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower

validate_slug = RegexValidator(
    r"^[A-Za-z0-9][A-Za-z0-9_-]*\Z", "Use letters, digits, hyphens and underscores, and start with a letter or digit."
)


def validate_time_zone(name: str) -> None:
    if name not in available_timezones():
        raise ValidationError(f"{name!r} is not a time zone. Use a name such as Europe/London or America/New_York.")


class WrittenOnce(models.Model):
    """A row that is a record of something that happened."""

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} is written once.")
        super().save(*args, **kwargs)


class User(AbstractUser):
    class Meta:
        verbose_name = "account"
        # Sign-in ignores letter case, so two logins may not differ by it alone.
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="one_account_per_login", violation_error_message="That login is taken."
            )
        ]


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField("for", max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField()

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return f"Token of {self.user}"


class Course(models.Model):
    slug = models.CharField(
        max_length=64, unique=True, validators=[validate_slug], help_text="The course's name in addresses and commands."
    )
    title = models.CharField(max_length=200)
    summary = models.CharField(max_length=300, blank=True, help_text="One sentence under the title.")
    time_zone = models.CharField(max_length=64, default="UTC", validators=[validate_time_zone])
    # Empty while joining by code is off.
    join_code = models.CharField(max_length=16, blank=True, editable=False, db_index=True)
    tas_extend = models.BooleanField("teaching assistants may grant extensions", default=False)

    class Meta:
        ordering = ["title", "slug"]

    def __str__(self) -> str:
        return self.title

    def local_time(self, moment: datetime) -> str:
        """A moment as people in this course read it, with its zone named."""
        local = moment.astimezone(self.zone)
        return f"{local:%a} {local.day} {local:%b, %H:%M %Z}"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Section(models.Model):
    course = models.ForeignKey(Course, models.PROTECT, related_name="sections")
    name = models.CharField(max_length=200)

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            # A roster names a section, in any letter case.
            models.UniqueConstraint(
                "course",
                Lower("name"),
                name="one_section_per_name",
                violation_error_message="This course already has a section with that name.",
            )
        ]

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    STUDENT = "student"
    TA = "ta", "Teaching assistant"
    INSTRUCTOR = "instructor"


class Enrollment(models.Model):
    """A seat in a course. Work belongs to the seat, which may still be waiting for its account."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="seats")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="seats", verbose_name="account")
    role = models.CharField(max_length=16, choices=Role, default=Role.STUDENT)
    name = models.CharField(max_length=200)
    family_name = models.CharField(
        max_length=200, blank=True, help_text="For sorting, and for an LMS that asks for it."
    )
    section = models.ForeignKey(
        Section, models.PROTECT, null=True, blank=True, related_name="seats", help_text="A student’s own section."
    )
    assists = models.ManyToManyField(
        Section,
        blank=True,
        related_name="assistants",
        verbose_name="limited to",
        help_text="For a teaching assistant. With none ticked, they see every student.",
    )
    login = models.CharField(max_length=150, blank=True, help_text="As it should appear in exported grades.")
    student_id = models.CharField("student ID", max_length=64, blank=True)
    email = models.EmailField("e-mail", blank=True)
    lms_id = models.CharField("LMS ID", max_length=128, blank=True)
    dropped = models.BooleanField(default=False, help_text="Takes away access and the gradebook row. The work is kept.")
    # Part of every invitation link, so that a link dies once it is used.
    times_claimed = models.PositiveIntegerField(default=0, editable=False)
    invited_at = models.DateTimeField(null=True, editable=False)
    # Its name is whatever its holder typed, so no roster row is matched to it by name.
    joined_by_code = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = "enrolment"
        ordering = ["name", "id"]
        constraints = [
            # A person's grade in a course must be one row.
            models.UniqueConstraint(
                fields=["course", "user"],
                name="one_seat_per_account",
                violation_error_message="That account already has a seat in this course.",
            ),
            # An export is matched to an LMS by login.
            models.UniqueConstraint(
                "course",
                Lower("login"),
                condition=~models.Q(login=""),
                name="one_seat_per_login",
                violation_error_message="Another seat in this course has that login.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.login})" if self.login and self.login != self.name else self.name

    @property
    def is_staff(self) -> bool:
        return self.role != Role.STUDENT


class AuditEntry(WrittenOnce):
    course = models.ForeignKey(Course, models.PROTECT, null=True, related_name="+")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=64)
    subject = models.TextField()
    # Where it is about several students, `students` holds what it says of each, by the id of their seat.
    details = models.JSONField(default=dict)
    # Whom it is about, so that their entries can be exported and erased. No foreign keys, which would take row locks.
    about_seat = models.BigIntegerField(null=True)
    about_account = models.BigIntegerField(null=True)
    at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "audit log"
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.action}: {self.subject}"
