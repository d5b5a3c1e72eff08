"""Work on a whole class, at two sizes. The floor reads the course's grades with one raw query and writes them out."""

import csv
import io
import tracemalloc
from collections.abc import Callable
from functools import partial

from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks import courses, timing
from benchmarks.site import sender
from courseware.models import Role
from courseware.rosters import importing, reading
from grading import regrading
from labs import locks, versions

LABS = 12
READ_GRADES = """
    SELECT e.name, e.login, r.lab_id, r.hundredths FROM grading_result r
    JOIN courseware_enrollment e ON e.id = r.seat_id WHERE e.course_id = %s
"""


def undone(job: Callable[[], object]) -> timing.Job:
    def once() -> None:
        with transaction.atomic():
            job()
            transaction.set_rollback(True)

    return once


def jobs_for(students: int) -> tuple[dict[str, timing.Job], timing.Job]:
    source, now = courses.CHEAPEST_LINE.read_text("utf-8"), timezone.now()
    labs = courses.make_course(f"class-{students}", [source] * LABS)
    courses.fill(labs, students)
    course, handed_in = labs[0].course, labs[-2]
    actor = courses.seat(course, "instructor", Role.INSTRUCTOR)
    get = partial(sender(actor), "GET")
    changed = source.replace("points: 2", "points: 3")
    keys = versions.publish(actor=actor, course=course, slug=handed_in.slug, source=changed, now=now)[0].live_version
    # Half of these change a seat, and half make one.
    people = (f"Name {n},s{n},{n}@example.org,Section {n % 12}\n" for n in range(students // 2, students * 3 // 2))
    roster = f"Name,Login,Email,Section\n{''.join(people)}".encode()

    def floor() -> None:
        with connection.cursor() as cursor:
            cursor.execute(READ_GRADES, [course.pk])
            csv.writer(io.StringIO()).writerows(cursor.fetchall())

    def import_roster() -> None:
        importing.import_roster(actor=actor, course=course, roster=reading.roster_in(reading.table_of(roster)), now=now)

    book = f"/courses/{course.slug}/gradebook/"
    regrade = partial(regrading.apply, progress=lambda done: None, actor=actor.pk, version=keys.pk, only_raises=False)
    return {
        "Export": partial(get, f"{book}grades.csv"),
        "Export for Canvas": partial(get, f"{book}grades.csv?layout=canvas"),
        "Export by question": partial(get, f"{book}grades.csv?layout=questions"),
        "Export as Excel": partial(get, f"{book}grades.csv?excel=on"),
        "Gradebook": partial(get, book),
        "Class view": partial(get, f"/courses/{course.slug}/labs/{handed_in.slug}/class/"),
        "Roster import": undone(import_roster),
        "Regrade": undone(regrade),
        "Lock, handing in every draft": undone(partial(locks.lock_lab, actor=None, lab=labs[-1], now=now)),
    }, floor


def run() -> None:
    for students in (2_000, 20_000):
        jobs, floor = jobs_for(students)
        print(f"\n| {students:,} students | Baserate | Floor | Times the floor | Statements | Peak memory |")
        print("|---|--:|--:|--:|--:|--:|")
        for name, job in jobs.items():
            ours, bare = timing.medians(job, floor, rounds=3)
            with CaptureQueriesContext(connection) as statements:
                job()
            count = len(statements)
            connection.queries_log.clear()
            tracemalloc.start()
            job()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            timing.row(name, ours, bare, ours / bare, f"{count:,}", f"{peak / 1e6:,.0f} MB")
