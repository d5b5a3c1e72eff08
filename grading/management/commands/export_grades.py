from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.roles import course_for
from grading.exports import LAYOUTS, export_grades


class Command(SiteCommand):
    help = "Write a course's grades to standard output, as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course")
        parser.add_argument("--layout", choices=list(LAYOUTS), default="plain")

    def handle(self, *args: Any, course: str, layout: str, **options: Any) -> None:
        text = export_grades(actor=None, course=course_for(None, course), layout=layout, now=timezone.now())
        self.stdout.write(text, ending="")
