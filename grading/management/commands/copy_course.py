from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.roles import course_for
from grading.bundles.installing import copy_course


class Command(SiteCommand):
    help = "Copy a course's content and instructors, without its students."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course")
        parser.add_argument("slug", help="of the copy")
        parser.add_argument("--title", default="")
        parser.add_argument("--days", type=int, default=0, help="move every date by this many")

    def handle(self, *args: Any, course: str, slug: str, title: str, days: int, **options: Any) -> None:
        found, now = course_for(None, course), timezone.now()
        copy_course(actor=None, course=found, slug=slug, title=title, days=days, progress=lambda share: None, now=now)
        self.stdout.write(f"Created the copy at /courses/{slug}/")
