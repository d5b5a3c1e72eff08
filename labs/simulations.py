"""A student's jobs: starting one, cancelling it, and turning it into a run once it has finished."""

from datetime import datetime
from functools import partial
from typing import Any

from analytics.jobs import queue
from analytics.models import Job
from courseware import prepared
from courseware.models import User
from courseware.refusals import Invalid
from labs import drafts, runs
from labs.access import access_to
from labs.attempts import Address, answerable, holding, question_in, work_of
from labs.blocks.simulate import Simulate
from labs.models import Attempt
from labs.work import Work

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
        # Most of a class asks for a result that is there already, and need not join the queue.
        if block not in attempt.jobs and queue.is_done(spec.key):
            _with_result(attempt, work, block, value, spec.key, now)
            prepared.update(attempt, runs.RUN_FIELDS)
            return attempt
        queue.request(seat=attempt.seat, slot=slot(attempt, block), spec=spec, now=now)
        attempt.jobs[block] = {"key": spec.key, "value": value}
        prepared.update(attempt, [*drafts.DRAFT_FIELDS, "jobs"])
    return attempt


def cancel(*, actor: User, address: Address, block: str, now: datetime) -> Attempt:
    """Allowed in a locked lab too, since it changes no answer."""
    with holding(actor, address, now) as attempt:
        if attempt.jobs.pop(_simulation(attempt, block).id, None):
            queue.detach(seat=attempt.seat, slot=slot(attempt, block))
            prepared.update(attempt, ["jobs"])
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
        queue.detach(seat=attempt.seat, slot=slot(attempt, block))
        work = _with_result(attempt, work, block, asked["value"], asked["key"], now)
    prepared.update(attempt, [*runs.RUN_FIELDS, "jobs"])


def _with_result(attempt: Attempt, work: Work, block: str, value: Any, key: str, now: datetime) -> Work:
    run = _simulation(attempt, block).finished(value, key, partial(queue.output_of, key))
    if work.runs_of(block)[-1:] == [run] or len(work.runs) >= runs.MAX_KEPT:
        return work
    attempt.revision += 1
    return runs.keep(attempt, work, run, now)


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
