from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.roles import course_for
from grading.bundles.archives import export_course


class Command(SiteCommand):
    help = "Write a course's content, without its people or their work, to a new zip file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course")
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, course: str, file: Path, **options: Any) -> None:
        data = export_course(actor=None, course=course_for(None, course), now=timezone.now())
        with file.open("xb") as opened:
            opened.write(data)
        self.stdout.write(f"Wrote {file}.")
