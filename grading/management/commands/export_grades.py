import sys
from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.roles import course_for
from grading.exports import LAYOUTS, export_grades
from grading.exports.cells import MISSING


class Command(SiteCommand):
    help = "Write a course's grades to standard output, as CSV or Excel."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course")
        parser.add_argument("--layout", choices=list(LAYOUTS), default="plain")
        parser.add_argument("--lab", metavar="SLUG", dest="labs", action="append", default=[], help="only these labs")
        parser.add_argument("--section", metavar="NAME", default="", help="only this section")
        parser.add_argument(
            "--missing", choices=list(MISSING), default="skip", help="for an LMS, what to do with no grade"
        )
        parser.add_argument("--excel", action="store_true")

    def handle(self, *args: Any, course: str, **options: Any) -> None:
        asked = {name: options[name] for name in ("layout", "labs", "section", "missing", "excel")}
        export = export_grades(actor=None, course=course_for(None, course), now=timezone.now(), **asked)
        if isinstance(export.content, bytes):
            sys.stdout.buffer.write(export.content)
        else:
            self.stdout.write(export.content, ending="")
        for name, why in export.left_out:
            self.stderr.write(f"Left out: {name} {why}.")
        if export.left_out:
            self.stderr.write("An empty cell can erase a grade in an LMS. Export one lab with --lab, or see --missing.")
