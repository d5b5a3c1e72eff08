"""Runs on the measured site's database: it seats the class, and afterwards reads what was stored."""

import json

from django.db import transaction
from django.test import Client
from django.utils import timezone

from benchmarks import courses
from courseware.models import Role, User
from labs import runs
from labs.attempts import Address
from labs.models import Attempt

PASSWORD = "a password for the whole class"
JOB = """
```simulate
id: boot
job: bootstrap_mean
controls: {draw: {label: Draw, steps: [1, 2, 3, 4]}}
inputs: {values: loans.score, resamples: 1000, seed: draw}
verdicts: [{say: "From {result.low:.3f} to {result.high:.3f}."}]
```
"""
FIRST_LINES = (0.1, 0.2, 0.3)


@transaction.atomic
def seat_class(size: int) -> None:
    """Each student is signed in, on one of 30 variants, and has predicted, made three runs and answered the quiz."""
    [lab] = courses.make_course("load", [courses.CHEAPEST_LINE.read_text("utf-8") + JOB])
    (model := User()).set_password(PASSWORD)
    people = []
    for number in range(size + 1):
        user = courses.seat(lab.course, str(number), Role.STUDENT if number < size else Role.TA)
        user.password = model.password
        user.save()
        for block, value in [("call", "near"), *(("line", {"t": t}) for t in FIRST_LINES), ("dearer", "up")]:
            address = Address("load", lab.slug)
            attempt = runs.run_block(actor=user, address=address, block=block, value=value, now=timezone.now()).attempt
        (client := Client()).force_login(user)
        people.append([user.username, client.session.session_key, attempt.pk, attempt.key, attempt.revision])
    print(json.dumps(people))


def print_stored() -> None:
    attempts = Attempt.objects.filter(is_trial=False).prefetch_related("runs", "submissions", "reveals")
    stored = {
        attempt.pk: {
            "answers": {id: value for id, value in attempt.answers.items() if id in ("line", "takeaway")},
            "runs": [
                run.value["t"] for run in sorted(attempt.runs.all(), key=lambda run: run.number) if run.block == "line"
            ],
            "hints": len(attempt.reveals.all()),
            "submissions": [one.answers.get("takeaway") for one in attempt.submissions.all()],
        }
        for attempt in attempts
    }
    print(json.dumps(stored))
