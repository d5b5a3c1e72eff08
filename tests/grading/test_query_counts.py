"""Counts leave out transaction control. Each request is signed in by cookie and finds the lab already parsed."""

import sqlite3

import pytest
from django.db import connection
from django.utils import timezone

from courseware.models import Enrollment
from grading.models import Grade
from labs.models import Attempt, Run
from tests.classroom import AtLab
from tests.files import lab_text

QUESTION = """
## Question {n}

```number
id: q{n}
prompt: What is {n}?
key: {n}
points: 1
hints: [{{after: 1, say: It is {n}.}}]
```
"""
TAKEAWAY = "```text\nid: takeaway\nprompt: Well?\n```"


def statements(request):
    # Django's own log has no text for a statement that PostgreSQL had prepared.
    sent = []
    with connection.execute_wrapper(lambda execute, sql, *more: (sent.append(sql), execute(sql, *more))[1]):
        assert request().status_code == 200
    return sum(not sql.startswith(("SAVEPOINT", "RELEASE", "BEGIN", "COMMIT")) for sql in sent)


@pytest.mark.parametrize("size", [1, 60])
def test_a_save_takes_five_statements_and_the_lab_page_six(room, instructor, size):
    lab = room.publish(lab_text("".join(QUESTION.format(n=n) for n in range(size)) + TAKEAWAY))
    ada, ids = AtLab(room.seat("ada"), lab), [f"q{n}" for n in range(size)]

    def counts(answers):
        revision = ada.state()["revision"]
        return statements(lambda: ada.save(revision, **answers)), statements(ada.page)

    assert counts(dict.fromkeys(ids, "1")) == (5, 6)
    for id in ids:
        assert (ada.run(id, "99").status_code, ada.hint(id).status_code) == (200, 200)
    assert counts(dict.fromkeys(ids, "2")) == (5, 6)
    assert ada.submit().status_code == 201
    assert counts(dict.fromkeys(ids, "3")) == (5, 6)
    instructor.lock()
    instructor.release()
    assert statements(ada.page) == 6
    instructor.unlock()
    assert counts({"takeaway": "Done."}) == (5, 6)


def fill(lab, size):
    """A class in which everyone has made a prediction and saved the right answer to the quiz question."""
    now = timezone.now()
    seats = Enrollment.objects.bulk_create(Enrollment(course=lab.course, name=f"Student {n}") for n in range(size))
    begun = {"lab": lab, "version": lab.version, "is_trial": False, "started_at": now, "saved_at": now}
    work = {"answers": {"call": "same", "why": "price"}, "revision": 2, "gates_passed": 1}
    attempts = Attempt.objects.bulk_create(Attempt(seat=seat, **begun, **work) for seat in seats)
    run = {"number": 1, "block": "call", "value": "same", "identity": '"same"', "result": "recorded", "at": now}
    Run.objects.bulk_create(Run(attempt=attempt, version=lab.version, **run) for attempt in attempts)


@pytest.mark.parametrize("size", [2, 2_400])
def test_work_for_the_whole_class_takes_the_same_statements_at_any_size(lab, student, instructor, size):
    fill(lab, size)
    student.attempt()
    get = instructor.client.get
    assert {
        "lock": statements(instructor.lock),
        "release": statements(instructor.release),
        "export": statements(lambda: get("/courses/ml/gradebook/grades.csv")),
        "gradebook": statements(lambda: get("/courses/ml/gradebook/")),
        "class": statements(lambda: get(instructor.page_url + "class/")),
        "course": statements(lambda: student.client.get("/courses/ml/")),
    } == {"lock": 23, "release": 15, "export": 10, "gradebook": 16, "class": 16, "course": 8}
    assert Grade.objects.filter(score=1, submission__attempt__released_at__isnull=False).count() == size


@pytest.mark.skipif(connection.vendor != "sqlite", reason="The limit is SQLite’s own.")
def test_a_lock_stays_within_the_variables_that_a_stock_sqlite_allows(lab, instructor, monkeypatch):
    fill(lab, 3_200)
    monkeypatch.setattr(connection.features, "max_query_params", 32_766)
    before = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)
    try:
        assert (instructor.release().status_code, instructor.lock().status_code) == (200, 200)
    finally:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, before)
    assert Attempt.objects.filter(released_at__isnull=False).count() == 3_200


def test_the_course_page_takes_the_same_statements_however_many_labs(room, student):
    def page():
        return student.client.get("/courses/ml/")

    student.run("call", "same")
    one = statements(page)
    for number in range(4):
        other = AtLab(student.seat, room.publish(slug=f"lab-{number}"))
        other.run("call", "same")
        other.save(why="price")
        other.submit()
    assert statements(page) == one
