"""A lab, and the services of a term, at times that a test chooses."""

import csv
import io
from datetime import datetime
from decimal import Decimal

from django.utils import timezone

from analytics.jobs import working
from grading import marking
from grading.exports import export_grades
from grading.models import Result
from grading.submissions import submit
from labs.attempts import Address, attempt_of
from labs.drafts import save_answers
from tests.files import lab_text


def quiz(first=1, second=2, worth=5, essay=0, front="show_score: submit", title="A test lab"):
    blocks = [
        f"```number\nid: {id}\nprompt: {id}?\nkey: {key}\npoints: {points}\n```"
        for id, key, points in [("a", first, 5), ("b", second, worth)]
    ]
    blocks += [f"```text\nid: essay\nprompt: Why?\npoints: {essay}\n```"] * bool(essay)
    return lab_text("\n\n".join(blocks), front).replace("A test lab", title)


def at(text):
    return datetime.fromisoformat(text)


def save(seat, lab, now=None, **answers):
    now = now or timezone.now()
    address, revision = Address(lab.course.slug, lab.slug), attempt_of(seat, lab, now).revision
    save_answers(actor=seat.user, address=address, base_revision=revision, answers=answers, now=now)


def hand_in(seat, lab, now=None, **answers):
    save(seat, lab, now, **answers)
    return submit(
        actor=seat.user, address=Address(lab.course.slug, lab.slug), now=now or timezone.now()
    ).grade.submission


def mark(submission, block, points, comment="", actor=None, **more):
    lab, seat = submission.attempt.lab, submission.attempt.seat
    given = {"block": block, "points": Decimal(points), "comment": comment, **more}
    marking.mark(actor=actor, lab=lab, seat=seat, submission=submission.pk, now=timezone.now(), **given)


def grade(seat, lab):
    return str(Result.objects.filter(seat=seat, lab=lab, is_trial=False).first())


def exported(course, actor=None, **asked):
    export = export_grades(actor=actor, course=course, now=timezone.now(), **asked)
    return list(csv.reader(io.StringIO(export.content, newline="")))


def errand(client, url, **body):
    """Start one, let the worker do it, and return the page that follows."""
    waiting = client.post(url, body)["Location"]
    working.work()
    return client.get(waiting, follow=True)
