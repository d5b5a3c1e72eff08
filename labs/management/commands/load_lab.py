from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.refusals import Invalid
from courseware.roles import course_for
from labs.format.data import Sources
from labs.format.parser import read_file
from labs.problems import BrokenLab
from labs.versions import publish, set_variants


class Command(SiteCommand):
    help = "Check a lab file and publish it. The file's name, less its ending, is the lab's slug."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course")
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--variants", action=BooleanOptionalAction, help="Whether students get their own data. At first they do."
        )

    def handle(self, *args: Any, course: str, file: Path, variants: bool | None, **options: Any) -> None:
        found, sources = course_for(None, course), Sources(folder=file.parent)
        try:
            lab, is_changed = publish(
                actor=None, course=found, slug=file.stem, source=read_file(file), sources=sources, now=timezone.now()
            )
        except BrokenLab as broken:
            raise Invalid(broken.report(file)) from None
        if variants is not None and variants != lab.uses_variants:
            set_variants(actor=None, lab=lab, in_use=variants, now=timezone.now())
        did = "Published" if is_changed else "Nothing changed:"
        self.stdout.write(
            f"{did} {lab.title}, version {lab.live_version.number}, at /courses/{course}/labs/{lab.slug}/"
        )
        if behind := lab.started.exclude(version=lab.version).count():
            self.stdout.write(f"Students who stay on the earlier version that they started: {behind}.")
        if lab.locks.filter(seat=None, section=None).exists():
            self.stdout.write("The lab is still locked for the class.")
