"""A student's pages and endpoints, through Django's whole stack in one process, on SQLite."""

import json
from collections.abc import Callable
from itertools import count
from typing import Any

from django.test import Client, override_settings

from benchmarks import courses, timing
from courseware.models import User
from labs.models import Lab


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
    return lambda: send(
        "PATCH", f"/api/v1/courses/load/floor/attempt/{pk}/", {"answers": {"takeaway": "A sentence or two. " * 10}}
    )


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


@override_settings(ROOT_URLCONF="benchmarks.floor")
def run() -> None:
    timing.heading("A student's request", "Floor", "Times the floor")
    student("shipped lab", courses.make_course("short", [courses.long_lab(0)])[0])
    student("100 more questions", courses.make_course("long", [courses.long_lab(100)])[0])
