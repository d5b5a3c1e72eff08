import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from courseware.backups.restoring import restore
from courseware.management.base import SiteCommand


class Command(SiteCommand):
    help = "Put a backup into this site's database, whole or not at all. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="or - for standard input")
        parser.add_argument("--overwrite", action="store_true", help="replace all that the site has now")

    def handle(self, *args: Any, file: str, overwrite: bool, **options: Any) -> None:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as opened:
            self.stdout.write(f"Restored {restore(opened, overwrite=overwrite):,} rows. Everyone must sign in again.")
