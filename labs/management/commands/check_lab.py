from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from courseware.refusals import Invalid
from courseware.templatetags.look import points
from labs.format.check import checked
from labs.format.files import lab_files, naming
from labs.format.parser import read_file
from labs.format.sources import Sources


class Command(BaseCommand):
    help = "Check lab files or folders, and print each fault as FILE:LINE: MESSAGE. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        faults: list[str] = []
        for path in (file for given in files for file in lab_files(given).values()):
            with naming(path, faults):
                lab = checked(read_file(path), Sources(folder=path.parent))
                variants = f", in {len(lab.pool)} variants" if lab.pool else ""
                self.stdout.write(f"{path}: ok. {lab.front.title}, out of {points(lab.max_score)}{variants}.")
        if faults:
            raise Invalid("\n".join(faults))
