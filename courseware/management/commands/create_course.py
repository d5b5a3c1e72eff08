from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from courseware.courses import save_course
from courseware.management.base import SiteCommand
from courseware.models import Course


class Command(SiteCommand):
    help = "Make a course."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="The course's name in addresses and commands.")
        parser.add_argument("--title", help="By default, the slug.")
        parser.add_argument("--timezone", dest="zone", default="UTC", help="Such as America/New_York. By default, UTC.")

    def handle(self, *args: Any, slug: str, title: str | None, zone: str, **options: Any) -> None:
        save_course(actor=None, course=Course(slug=slug, title=title or slug, time_zone=zone), now=timezone.now())
        self.stdout.write(f"Created the course at /courses/{slug}/")
