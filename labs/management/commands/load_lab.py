from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.roles import course_for
from labs.authoring import folders
from labs.models import Lab
from labs.moving import move_attempts
from labs.versions import set_variants


class Command(SiteCommand):
    help = "Check and publish a lab file, or a folder of them. A file's name, less its ending, is the lab's slug."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course")
        parser.add_argument("path", metavar="FILE", type=Path, help="or a folder")
        parser.add_argument(
            "--variants", action=BooleanOptionalAction, help="Whether students get their own data. At first they do."
        )
        parser.add_argument("--move", action="store_true", help="Move work that is not handed in to the live version.")

    def handle(self, *args: Any, course: str, path: Path, variants: bool | None, move: bool, **options: Any) -> None:
        for lab, is_changed in folders.load(course=course_for(None, course), path=path, now=timezone.now()):
            if variants is not None and variants != lab.uses_variants:
                set_variants(actor=None, lab=lab, in_use=variants, now=timezone.now())
            did, address = "Published" if is_changed else "Nothing changed:", f"/courses/{course}/labs/{lab.slug}/"
            self.stdout.write(f"{did} {lab.title}, version {lab.live_version.number}, at {address}")
            if move:
                self._move(lab)
            if behind := lab.started.exclude(version=lab.version).count():
                self.stdout.write(f"Students who stay on the earlier version that they started: {behind}.")
            if lab.locks.filter(seat=None, section=None).exists():
                self.stdout.write("The lab is still locked for the class.")

    def _move(self, lab: Lab) -> None:
        effect = move_attempts(actor=None, version=lab.live_version, now=timezone.now())
        self.stdout.write(f"Students moved: {effect.moved}.")
        for block, count in effect.set_aside.items():
            self.stdout.write(f"Answers to {block} that were set aside: {count}.")
        for reason, count in effect.held_back.items():
            self.stdout.write(f"Not moved: {count}. {reason}")
