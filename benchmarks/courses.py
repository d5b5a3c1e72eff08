"""Synthetic courses to time."""

import random
from importlib.resources import files

from django.db import transaction
from django.utils import timezone

from courseware.models import Course, Enrollment, Role, User
from grading import submissions
from labs import runs
from labs.attempts import Address, work_of
from labs.models import Attempt, Lab, Run
from labs.versions import publish

CHEAPEST_LINE = files("labs") / "library/cheapest-line.md"


def make_course(slug: str, sources: list[str]) -> list[Lab]:
    course = Course.objects.create(slug=slug, title=slug)
    now = timezone.now()
    return [publish(actor=None, course=course, slug=f"lab-{n}", source=s, now=now)[0] for n, s in enumerate(sources)]


def seat(course: Course, login: str, role: Role = Role.STUDENT) -> User:
    user = User.objects.create(username=f"{course.slug}-{login}")
    Enrollment.objects.create(course=course, user=user, role=role, name=login, login=login)
    return user


def long_lab(questions: int) -> str:
    question = (
        "## Part {n}\n\nSome words.\n\n```number\nid: q{n}\nprompt: What is {n} + 1?\nkey: {n} + 1\npoints: 1\n```\n"
    )
    extra = "\n".join(question.format(n=n) for n in range(questions))
    return f"{CHEAPEST_LINE.read_text('utf-8')}\n{extra}"


def work_through(user: User, lab: Lab) -> Attempt:
    """Do the shipped lab through the real services, short of handing in."""
    lines = [{"t": random.randrange(101) / 100} for _ in range(6)]
    tries = [("call", "near"), *(("line", line) for line in lines), ("missed", "368"), ("dearer", "up")]
    for block, value in tries:
        address = Address(lab.course.slug, lab.slug)
        outcome = runs.run_block(actor=user, address=address, block=block, value=value, now=timezone.now())
    return outcome.attempt


@transaction.atomic
def fill(labs: list[Lab], students: int) -> None:
    """A class in which everyone has handed in every lab but the last, and has a draft of that."""
    course, now = labs[0].course, timezone.now()
    model = work_through(seat(course, "model"), labs[0])
    work, model_runs = work_of(model), list(model.runs.values("number", "block", "value", "identity", "result", "at"))
    seats = Enrollment.objects.bulk_create(
        Enrollment(course=course, name=f"S{n}", login=f"s{n}") for n in range(students)
    )
    draft = {"answers": model.answers, "revision": 1, "gates_passed": model.gates_passed, "saved_at": now}
    for lab in labs:
        attempts = Attempt.objects.bulk_create(
            Attempt(seat=one, lab=lab, version=lab.live_version, is_trial=False, started_at=now, **draft)
            for one in seats
        )
        if lab in labs[-2:]:
            Run.objects.bulk_create(
                Run(attempt=attempt, version=lab.live_version, **run) for attempt in attempts for run in model_runs
            )
        if lab is not labs[-1]:
            submissions.store(lab, [submissions.freeze(attempt, work, None, now=now) for attempt in attempts])
