"""Pages, endpoints and admin, through Django's whole stack in one process, on SQLite."""

import csv
import io
import json
from collections.abc import Callable
from itertools import count
from typing import Any

from django.db import connection, transaction
from django.test import Client, override_settings
from django.utils import timezone

from benchmarks import courses, timing
from courseware.models import Role, User
from labs import locks
from labs.models import Lab

READ_GRADES = """
    SELECT e.name, e.login, a.lab_id, g.score FROM grading_grade g
    JOIN grading_submission s ON s.id = g.submission_id JOIN labs_attempt a ON a.id = s.attempt_id
    JOIN courseware_enrollment e ON e.id = a.seat_id WHERE e.course_id = %s
"""


def sender(user: User) -> Callable[..., Any]:
    client = Client(headers={"Host": "localhost", "Accept-Encoding": "gzip"})
    client.force_login(user)

    def send(method: str, path: str, body: object = None, **headers: str) -> Any:
        response = client.generic(method, path, json.dumps(body) if body else "", "application/json", headers=headers)
        assert response.status_code < 300, (path, response.status_code)
        return response

    return send


def floor_for(lab: Lab) -> timing.Job:
    user = courses.seat(lab.course, "floor")
    send, pk = sender(user), courses.work_through(user, lab).pk
    return lambda: send("PATCH", f"/floor/{pk}/", {"answers": {"takeaway": "A sentence or two. " * 10}})


def student(name: str, lab: Lab) -> None:
    user, numbers = courses.seat(lab.course, "student"), count()
    send, floor = sender(user), floor_for(lab)
    page = f"/courses/{lab.course.slug}/labs/{lab.slug}/"
    api, revision = f"/api/v1{page}attempt/", count(courses.work_through(user, lab).revision)

    def save() -> None:
        answers = {"takeaway": f"A sentence or two, {next(numbers)}. " * 10}
        send("PATCH", api, {"base_revision": next(revision), "answers": answers})

    jobs: dict[str, timing.Job] = {
        "Save": save,
        "Lab page": lambda: send("GET", page),
        "Course page": lambda: send("GET", f"/courses/{lab.course.slug}/"),
        "Frames": lambda: send("GET", f"{api}frames/?block=line"),
        "Pulse": lambda: send("GET", f"{api}pulse/"),
        "Run": lambda: send("POST", f"{api}runs/", {"block": "line", "value": {"t": next(numbers) % 101 / 100}}),
        "Hand in": lambda: send("POST", f"{api}submissions/", **{"Idempotency-Key": str(next(numbers))}),
    }
    for job_name, job in jobs.items():
        timing.against_floor(f"{job_name}, {name}", job, floor, rounds=30 if job_name == "Run" else 200)


def staff(students: int, lab_count: int) -> None:
    labs = courses.make_course(f"class-{students}", [courses.CHEAPEST_LINE.read_text("utf-8")] * lab_count)
    courses.fill(labs, students)
    course, size = labs[0].course, f"{students:,} students by {lab_count} labs"
    send = sender(courses.seat(course, "instructor", Role.INSTRUCTOR))

    def read_and_write() -> None:
        with connection.cursor() as cursor:
            cursor.execute(READ_GRADES, [course.pk])
            csv.writer(io.StringIO()).writerows(cursor.fetchall())

    def lock() -> None:
        with transaction.atomic():
            locks.lock_lab(actor=None, lab=labs[-1], now=timezone.now())
            transaction.set_rollback(True)

    jobs: dict[str, timing.Job] = {
        "Download CSV": lambda: send("GET", f"/courses/{course.slug}/gradebook/grades.csv"),
        "Gradebook": lambda: send("GET", f"/courses/{course.slug}/gradebook/"),
        "Admin's submissions": lambda: send("GET", "/admin/grading/submission/"),
        "Lock, handing in every draft": lock,
    }
    for name, job in jobs.items():
        timing.against_floor(f"{name}, {size}", job, read_and_write, rounds=5)


@override_settings(ROOT_URLCONF="benchmarks.floor")
def run() -> None:
    timing.heading("A student's request", "Floor", "Times the floor")
    student("shipped lab", courses.make_course("short", [courses.long_lab(0)])[0])
    student("100 more questions", courses.make_course("long", [courses.long_lab(100)])[0])
    timing.heading("Staff", "Floor", "Times the floor")
    staff(2_000, 12)
