"""Asking for a job, giving up on one, and reading its output."""

from datetime import datetime, timedelta
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from django.db import transaction
from django.db.models import CharField

from analytics.jobs import waking
from analytics.jobs.packing import unpack
from analytics.jobs.spec import Spec
from analytics.models import UNFINISHED, Job, JobData, Watcher
from courseware.models import Enrollment, User
from courseware.prepared import Prepared, Slot
from courseware.refusals import TooMany

MAX_UNFINISHED = 3
# For this long, whoever asks for a job that has failed gets its message. A class must not rerun it 300 times.
FAILURE_STANDS = timedelta(minutes=5)

_done = Prepared(lambda: Job.objects.filter(pk=Slot("key", CharField), state=Job.State.DONE).values_list("key"))


@transaction.atomic
def request(*, seat: Enrollment, slot: str, spec: Spec, now: datetime) -> Job:
    """Attach a seat to the job for this spec, queueing it if nobody has. It replaces the slot's earlier job."""
    # One person's requests take turns, so that the limit holds.
    list(User.objects.select_for_update(no_key=True).filter(pk__in=[seat.user_id]).values_list("pk"))
    earlier = Watcher.objects.filter(seat=seat, slot=slot).values_list("job_id", flat=True).first()
    Job.objects.bulk_create(
        [Job(key=spec.key, kind=spec.kind, state=Job.State.CANCELLED, queued_at=now)], ignore_conflicts=True
    )
    # Both rows in one order, or two students who swap jobs could deadlock.
    held = Job.objects.select_for_update(no_key=True).filter(pk__in=[spec.key, earlier or spec.key]).order_by("pk")
    job = next(job for job in list(held) if job.key == spec.key)
    if earlier and earlier != spec.key:
        detach(seat=seat, slot=slot)
    has_lapsed = job.state == Job.State.FAILED and now > (job.finished_at or now) + FAILURE_STANDS
    if job.state == Job.State.CANCELLED or has_lapsed:
        _require_room(seat)
        job.state, job.queued_at, job.progress, job.interruptions, job.error = Job.State.QUEUED, now, 0, 0, ""
        job.save()
        JobData(job=job, input=spec.packed, output=b"").save()
        transaction.on_commit(waking.wake_worker)
    Watcher.objects.get_or_create(seat=seat, slot=slot, job=job)
    return job


@transaction.atomic
def detach(*, seat: Enrollment, slot: str) -> None:
    """Stop watching. The job goes on while anyone else watches it."""
    watcher = Watcher.objects.filter(seat=seat, slot=slot).first()
    if watcher is None:
        return
    job = Job.objects.select_for_update(no_key=True).get(pk=watcher.job_id)
    watcher.delete()
    if job.is_unfinished and not job.watchers.exists():
        Job.objects.filter(pk=job.pk).update(state=Job.State.CANCELLED)
        JobData.objects.filter(job=job).delete()


def is_done(key: str) -> bool:
    return bool(_done(key=key))


def status(job: Job) -> dict[str, Any]:
    """What a progress bar shows."""
    is_queued = job.state == Job.State.QUEUED
    ahead = Job.objects.filter(state__in=UNFINISHED, queued_at__lt=job.queued_at).count() if is_queued else 0
    return {"state": job.state, "progress": job.progress, "ahead": ahead, "error": job.error}


@cached(LRUCache(64 * 2**20, getsizeof=len), lock=Lock())
def _packed_output(key: str) -> bytes:
    return bytes(JobData.objects.values_list("output", flat=True).get(job=key, job__state=Job.State.DONE))


def output_of(key: str) -> dict[str, Any]:
    """A finished job's output, which never changes."""
    return unpack(_packed_output(key))


def _require_room(seat: Enrollment) -> None:
    if Watcher.objects.filter(seat__user=seat.user_id, job__state__in=UNFINISHED).count() >= MAX_UNFINISHED:
        raise TooMany(f"You already have {MAX_UNFINISHED} jobs under way. Wait for one to finish, or cancel it.")
