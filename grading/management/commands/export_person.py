from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.roles import course_for
from grading.people.exporting import export_person
from grading.people.finding import Person


class Command(SiteCommand):
    help = "Write all that the site holds about one person to a new zip file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("login")
        parser.add_argument("file", type=Path)
        parser.add_argument("--course", help="find them by a seat's login, e-mail or student ID in this course")

    def handle(self, *args: Any, login: str, file: Path, course: str | None, **options: Any) -> None:
        person = Person.named(login, course_for(None, course) if course else None)
        file.touch(0o600, exist_ok=False)
        file.write_bytes(export_person(actor=None, person=person, now=timezone.now()))
        self.stdout.write(f"Wrote {file}.")
