"""A course with a row in every table, and a way to tell whether anything stored has changed."""

from django.apps import apps
from django.db import connection
from django.utils import timezone

from labs.locks import lock_lab
from tests.classroom import AtLab

# Being signed in is no change to any course.
UNWATCHED = ("sessions",)


def work_through(person, takeaway="Ask for the base rate."):
    """Predict, earn a hint, answer and hand in the first lab."""
    assert person.run("call", "other").status_code == 200
    for threshold in (0.5, 0.6):
        assert person.run("line", {"t": threshold}).status_code == 200
    assert person.hint("line").status_code == 200
    assert person.save(why="price", takeaway=takeaway).status_code == 200
    assert person.submit().status_code == 201
    return person


def fill(room, word, source):
    """Add a lab and a student who has handed it in and been locked out. Both are named after `word`."""
    lab = room.publish(source.replace("Ten parcels", f"Lab {word}"), slug=f"lab-{word}")
    student = work_through(AtLab(room.seat(f"student-{word}"), lab), f"Answer {word}")
    lock_lab(actor=None, lab=lab, seat=student.seat, reason=f"Reason {word}", now=timezone.now())
    return student


def everything_stored():
    tables = [model._meta.db_table for model in apps.get_models() if model._meta.app_label not in UNWATCHED]
    stored = {}
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)} ORDER BY 1")
            stored[table] = cursor.fetchall()
    return stored
