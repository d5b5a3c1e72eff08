"""Whole commands, against starting Python and importing the parts of Django that any command needs."""

import subprocess
import sys
from functools import partial

from benchmarks import courses, timing

FLOOR = "import django.core.management, django.db.models, django.contrib.auth.hashers, django.http"


def python(*args: str) -> None:
    subprocess.run([sys.executable, *args], check=True, capture_output=True)


def run() -> None:
    timing.heading("Command", "Floor", "Times the floor")
    course = courses.make_course("commands", [courses.long_lab(0)])[0].course.slug
    lab = str(courses.CHEAPEST_LINE)
    for args in (["enroll", course, "ada"], ["export_grades", course], ["check_lab", lab], ["load_lab", course, lab]):
        timing.against_floor(
            f"`{args[0]}`", partial(python, "manage.py", *args), partial(python, "-c", FLOOR), rounds=5
        )
