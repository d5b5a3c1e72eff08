import json
import re
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from pydantic import ValidationError

from analytics.evaluation import MIN_SIZE, Choices, Evaluation
from analytics.reporting import summary
from courseware.refusals import Invalid
from courseware.tables import MAX_BYTES


class Command(BaseCommand):
    help = "Judge a model by a CSV or Excel file of its labels and scores. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", type=Path)
        add("--label", metavar="COL", required=True, help="the column of what really happened")
        add("--score", metavar="COL", required=True, help="the column of the model's scores")
        add("--threshold", metavar="T", type=float, default=0.5, help="flag a score at or above it (default 0.5)")
        add("--group", metavar="COL", dest="groups", action="append", default=[], help="a column of subgroups")
        add("--crossed", action="store_true", help="also measure the combinations of each pair of group columns")
        add("--min-size", metavar="N", type=int, default=MIN_SIZE, help="the smallest group to measure (%(default)s)")
        add("--positive-label", metavar="VALUE", help="needed unless labels are 0/1, yes/no or true/false")
        add("--positive", choices=["high", "low"], default="high", help="the end of the score that predicts a positive")
        add("--fp", metavar="PRICE", type=float, default=1, help="the price of a false positive (default 1)")
        add("--fn", metavar="PRICE", type=float, default=1, help="the price of a false negative (default 1)")
        add("--sheet", metavar="NAME", help="which of a workbook's sheets to read")
        add("--json", action="store_true", help="print JSON instead of tables")

    def handle(self, *args: Any, file: Path, threshold: float, crossed: bool, **options: Any) -> None:
        try:
            choices = Choices(threshold=threshold, **options)
        except ValidationError as error:
            fault = error.errors()[0]
            raise Invalid(f"--{str(fault['loc'][0]).replace('_', '-')}: {fault['msg']}.") from None
        with file.open("rb") as opened:
            data = opened.read(MAX_BYTES + 1)
        found = summary.summary(Evaluation(data, choices), threshold, crossed=crossed)
        if options["json"]:
            self.stdout.write(json.dumps(summary.with_nulls(found), indent=2, allow_nan=False))
        else:
            # A cell of the file must not be able to steer the terminal.
            self.stdout.write(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", "\n".join(summary.lines(found))))
