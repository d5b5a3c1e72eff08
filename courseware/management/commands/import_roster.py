import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.roles import course_for
from courseware.rosters import importing, reading
from courseware.rosters.columns import FIELDS
from courseware.tables import MAX_BYTES

SHOWN = ("name", "student_id", "login", "email", "lms_id", "section")


class Command(SiteCommand):
    help = "Give a seat to everyone in a class list from Canvas, Moodle, Brightspace, Blackboard or a registrar."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("course")
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="show what would change, and change nothing")
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--drop-missing", action="store_true", help="drop the students whom the file lacks")
        parser.add_argument(
            "--map", metavar="FIELD=COLUMN", action="append", default=[], help=f"of {', '.join(FIELDS)}"
        )

    def handle(self, *args: Any, course: str, file: Path, dry_run: bool, drop_missing: bool, **options: Any) -> None:
        found = course_for(None, course)
        with file.open("rb") as opened:
            table = reading.table_of(opened.read(MAX_BYTES + 1))
        roster = reading.roster_in(table, dict(pair.partition("=")[::2] for pair in options["map"]))
        if dry_run:
            plan = importing.plan_for(actor=None, course=found, roster=roster)
        else:
            plan = importing.import_roster(
                actor=None, course=found, roster=roster, drop_missing=drop_missing, now=timezone.now()
            )
        if options["json"]:
            summary = {
                "people": [{name: getattr(person, name) or None for name in SHOWN} for person in roster.people],
                **{name: len(getattr(plan, name)) for name in ("added", "changed", "unchanged")},
                "missing": [seat.name for seat in plan.missing],
                "skipped": [{"row": row, "reason": reason} for row, reason in plan.skipped],
            }
            self.stdout.write(json.dumps(summary, indent=2))
            return
        lines = [f"Add: {person.name or person.email or person.login}" for person in plan.added]
        for change in plan.changed:
            lines += [f"Change {change.seat.name}: {k} from {a!r} to {b!r}" for k, (a, b) in change.details.items()]
        lines += [f"{'Drop' if drop_missing else 'Not in the file, and kept'}: {seat}" for seat in plan.missing]
        lines += [f"Skip row {row}. {reason}" for row, reason in plan.skipped]
        counts = f"{len(plan.added)} added, {len(plan.changed)} changed and {len(plan.unchanged)} unchanged."
        self.stdout.write("\n".join([*lines, f"A dry run. There would be {counts}" if dry_run else counts]))
