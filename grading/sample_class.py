"""The demo's invented students. Their work goes through the real services, so every page has something true to show."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from random import Random

from django.db import transaction

from analytics.jobs import leases, trial
from analytics.jobs.packing import pack
from courseware.models import Course, Enrollment, Section, User
from courseware.refusals import Forbidden
from grading.submissions import submit
from labs import attempts, drafts, hints, runs, simulations
from labs.attempts import Address
from labs.blocks.base import Question, Sample
from labs.blocks.explore import Explore
from labs.blocks.simulate import Simulate
from labs.formulas.scope import Scope

SIZE = 36
# For each lab, how many of them have opened it.
LABS = {"cheapest-line": 32, "model-card": 14}
WORDS = (
    "Sample answer: not for tier 1 or tier 4, which had too few rows to measure.",
    "Sample answer: a person should check each flag before anyone is sent out.",
    "Sample answer: it is fine everywhere, since the overall figure is ahead.",
)


def add_class(course: Course, now: datetime) -> None:
    random = Random(0)
    with transaction.atomic():
        sections = [Section.objects.get_or_create(course=course, name=f"Sample section {n}")[0] for n in (1, 2, 3)]
        for number in range(1, SIZE + 1):
            login, section = f"sample{number:02}", sections[number % len(sections)]
            user = User.objects.create_user(login)
            details = {"name": f"Sample {number:02}", "login": login, "student_id": f"{number:08}", "section": section}
            Enrollment.objects.create(course=course, user=user, **details)
            for slug in (slug for slug, count in LABS.items() if number <= count):
                _work(user, Address(course.slug, slug), random, now - timedelta(minutes=random.randint(20, 45)))


def _work(user: User, address: Address, random: Random, now: datetime) -> None:
    questions = list(attempts.lab_of(attempts.attempt_for(user, address, now)).questions.values())
    stops_at = len(questions) if random.random() < 0.6 else random.randrange(1, len(questions))
    for place, question in enumerate(questions[: stops_at + 1]):
        work = attempts.work_of(attempts.attempt_for(user, address, now))
        tries = list(_tries(question, work.scope(question), random)) if work.can_answer(question) else []
        for value in tries[:-1] if place == stops_at else tries:
            _answer(user, address, question, value, now := now + timedelta(seconds=random.randint(15, 50)))
        if len(tries) > 2:
            with suppress(Forbidden):
                hints.reveal_hint(actor=user, address=address, block=question.id, now=now)
    if stops_at == len(questions):
        submit(actor=user, address=address, now=now)


def _tries(question: Question, scope: Scope, random: Random) -> Iterator[object]:
    """Some wrong answers, and then usually the best."""
    samples = [
        Sample(_reworded(value, random), result) for value, result in question.samples(scope) if result != "unreadable"
    ]
    if isinstance(question, Explore):
        bench = question.bench(scope)
        yield from (bench.values(tuple(map(random.randrange, bench.sizes))) for _ in range(random.randint(0, 6)))
    elif wrong := [sample.value for sample in samples if sample.result == "wrong"]:
        yield from random.sample(wrong, min(len(wrong), (question.limit or 3) - 1, random.choice([0, 0, 1, 2])))
    is_call = samples[0].result == "recorded" and hasattr(question, "options") and random.random() < 0.6
    yield random.choice(samples).value if is_call else samples[0].value


def _reworded(value: object, random: Random) -> object:
    if isinstance(value, dict):
        return {key: _reworded(part, random) for key, part in value.items()}
    if isinstance(value, str) and (typed := re.fullmatch(r"-?[\d.]+e[+-]\d+", value)):
        return f"{float(typed[0]):g}"
    return random.choice(WORDS) if value == "A sample answer." else value


def _answer(user: User, address: Address, question: Question, value: object, now: datetime) -> None:
    if isinstance(question, Simulate):
        attempt = simulations.start(actor=user, address=address, block=question.id, value=value, now=now)
        # No worker is running yet, and this process must not start another before the server forks.
        if lease := leases.claim(now):
            lease.finish(pack(trial.output_of(question.spec(value, attempts.work_of(attempt).scope(question)))), now)
        simulations.collect(actor=user, attempt=attempt, now=now)
    elif question.is_checked:
        runs.run_block(actor=user, address=address, block=question.id, value=value, now=now)
    else:
        revision = attempts.attempt_for(user, address, now).revision
        drafts.save_answers(actor=user, address=address, base_revision=revision, answers={question.id: value}, now=now)
