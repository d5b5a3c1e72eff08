from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.refusals import Invalid
from courseware.roles import course_for
from grading.people.erasing import erase_person
from grading.people.finding import Person


class Command(SiteCommand):
    help = "Erase a student's account, seats, work and grades, for good."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("login")
        parser.add_argument("--course", help="find them by a seat's login, e-mail or student ID in this course")
        parser.add_argument("--yes", action="store_true", help="without it, this only says who would be erased")

    def handle(self, *args: Any, login: str, course: str | None, yes: bool, **options: Any) -> None:
        person = Person.named(login, course_for(None, course) if course else None)
        if not yes:
            seats = "; ".join(f"{seat} in {seat.course.slug}" for seat in person.seats) or "no seat"
            raise Invalid(f"This would erase {person}, with {seats}. Add --yes to do it.")
        erase_person(actor=None, person=person, now=timezone.now())
        self.stdout.write("Erased. Backups that were made before now still hold their data.")
