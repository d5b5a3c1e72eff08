from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.models import Course
from grading.bundles import archives, installing


class Command(SiteCommand):
    help = "Add an exported course's content to a course, which is made if there is none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course")
        parser.add_argument("file", type=Path)
        parser.add_argument("--days", type=int, default=0, help="move every date by this many")

    def handle(self, *args: Any, course: str, file: Path, days: int, **options: Any) -> None:
        with file.open("rb") as opened:
            bundle = archives.unzipped(opened.read(archives.MAX_BYTES + 1))
        found = Course.objects.filter(slug=course).first() or installing.course_like(bundle, course)
        installing.import_bundle(
            actor=None, course=found, bundle=bundle, days=days, progress=lambda share: None, now=timezone.now()
        )
        self.stdout.write(f"Labs imported to /courses/{course}/: {len(bundle.labs)}.")
