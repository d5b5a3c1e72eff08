"""A student's jobs: starting one, cancelling it, and turning it into a run once it has finished."""

from datetime import datetime
from functools import partial
from typing import Any

from analytics.jobs import queue
from analytics.models import Job
from courseware.models import User
from courseware.refusals import Invalid
from labs import drafts, runs
from labs.access import access_to
from labs.attempts import Address, answerable, holding, question_in, work_of
from labs.blocks.simulate import Simulate
from labs.models import Attempt

Statuses = dict[str, dict[str, Any]]


def start(
    *, actor: User, address: Address, block: str, value: Any, base_revision: int | None = None, now: datetime
) -> Attempt:
    """Save the setting and ask for its job. Asking twice is harmless."""
    with holding(actor, address, now) as attempt:
        access_to(attempt, now).require_open()
        work = work_of(attempt)
        question = _simulation(attempt, block)
        answerable(work, question)
        spec = question.spec(value := question.clean(value), work.scope(question))
        if question.finished(value, spec.key, dict) not in work.runs_of(block):
            runs.require_a_try(attempt, work, question)
        drafts.merge(attempt, {block: value}, attempt.revision if base_revision is None else base_revision, now)
        queue.request(seat=attempt.seat, slot=slot(attempt, block), spec=spec, now=now)
        attempt.jobs[block] = {"key": spec.key, "value": value}
        attempt.save(update_fields=[*drafts.DRAFT_FIELDS, "jobs"])
    return attempt


def cancel(*, actor: User, address: Address, block: str, now: datetime) -> Attempt:
    """Allowed in a locked lab too, since it changes no answer."""
    with holding(actor, address, now) as attempt:
        if attempt.jobs.pop(_simulation(attempt, block).id, None):
            queue.detach(seat=attempt.seat, slot=slot(attempt, block))
            attempt.save(update_fields=["jobs"])
    return attempt


def collect(*, actor: User, attempt: Attempt, now: datetime) -> tuple[Attempt, Statuses]:
    """Write a run for each job that has finished, and say how the others stand. With no jobs it makes no query.

    A job that ends while the lab is locked waits, as `done`, until it opens.
    """
    if not attempt.jobs:
        return attempt, {}
    jobs = _jobs(attempt)
    if any(job.state == Job.State.DONE for job in jobs.values()) and access_to(attempt, now).is_open:
        with holding(actor, Address(attempt.lab.course.slug, attempt.lab.slug, attempt.key), now) as attempt:
            jobs = _jobs(attempt)
            if access_to(attempt, now).is_open:
                _keep_runs(attempt, [block for block, job in jobs.items() if job.state == Job.State.DONE], now)
    return attempt, {block: queue.status(jobs[block]) for block in attempt.jobs}


def _keep_runs(attempt: Attempt, blocks: list[str], now: datetime) -> None:
    work = work_of(attempt)
    for block in blocks:
        asked = attempt.jobs.pop(block)
        run = _simulation(attempt, block).finished(asked["value"], asked["key"], partial(queue.output_of, asked["key"]))
        queue.detach(seat=attempt.seat, slot=slot(attempt, block))
        if work.runs_of(block)[-1:] != [run] and len(work.runs) < runs.MAX_KEPT:
            attempt.revision += 1
            work = runs.keep(attempt, work, run, now)
    attempt.save(update_fields=[*runs.RUN_FIELDS, "jobs"])


def _jobs(attempt: Attempt) -> dict[str, Job]:
    by_key = Job.objects.in_bulk([asked["key"] for asked in attempt.jobs.values()])
    return {block: by_key[asked["key"]] for block, asked in attempt.jobs.items()}


def _simulation(attempt: Attempt, block: str) -> Simulate:
    question = question_in(attempt, block)
    if not isinstance(question, Simulate):
        raise Invalid(f"`{block}` is not a simulate block.", block=block)
    return question


def slot(attempt: Attempt, block: str) -> str:
    return f"{'practice' if attempt.is_practice else 'lab'}:{attempt.lab_id}:{block}"
