from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.models import Role
from courseware.roles import course_for
from courseware.seats import enroll


class Command(SiteCommand):
    help = "Give someone a seat in a course. A new account gets a random password, which is printed once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course")
        parser.add_argument("login")
        parser.add_argument("--role", choices=Role.values, help="By default, a new seat is a student's.")
        parser.add_argument("--name", default="", help="As it should appear in the gradebook.")

    def handle(self, *args: Any, course: str, login: str, role: str | None, name: str, **options: Any) -> None:
        enrolled = enroll(
            actor=None,
            course=course_for(None, course),
            login=login.strip(),
            role=Role(role) if role else None,
            name=name,
            now=timezone.now(),
        )
        self.stdout.write(f"{enrolled.seat} is enrolled in {course} as {enrolled.seat.get_role_display().lower()}.")
        self.stdout.write(f"Password: {enrolled.password}" if enrolled.password else "The account keeps its password.")
