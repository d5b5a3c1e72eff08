import os
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from courseware.backups import stream
from courseware.backups.saving import back_up
from courseware.management.base import SiteCommand
from courseware.refusals import Invalid


class Command(SiteCommand):
    help = "Write everything that the site has stored to one file. The site can go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="or - for standard output")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        if file == "-":
            back_up(sys.stdout.buffer)
            return
        if (path := Path(file)).exists() and path.stat().st_size:
            try:
                with path.open("rb") as earlier:
                    stream.read(earlier)
            except Invalid:
                raise Invalid(f"{path} exists and is not a backup, so it was left alone.") from None
        # An earlier backup is replaced only by a whole one. Only its owner can read the new file.
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as scratch:
            (partial := Path(scratch, "partial")).touch(0o600)
            with partial.open("wb") as opened:
                rows = back_up(opened)
                opened.flush()
                os.fsync(opened.fileno())
            partial.replace(path)
        self.stdout.write(f"Wrote {rows:,} rows to {path}.")
