"""A worker's hold on a job. Each step is one conditional UPDATE, so no two workers can both think they have it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet

from analytics.models import Job, JobData

LEASE = timedelta(seconds=10)
MAX_INTERRUPTIONS = 3
KEEPS_KILLING = f"This job stopped its worker {MAX_INTERRUPTIONS} times, so it was given up. Try a smaller one."


def claimable(now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(Q(state=Job.State.QUEUED) | Q(state=Job.State.RUNNING, lease_until__lt=now))


@dataclass(frozen=True)
class Lease:
    key: str
    kind: str
    claim: int

    def renew(self, progress: float, now: datetime) -> bool:
        """False once the job has been cancelled, or claimed by another worker."""
        return bool(self._held().update(progress=progress, lease_until=now + LEASE))

    def finish(self, output: bytes, now: datetime) -> None:
        self._end(now, output, state=Job.State.DONE, progress=1)

    def fail(self, error: str, now: datetime) -> None:
        self._end(now, b"", state=Job.State.FAILED, error=error)

    def give_up(self, now: datetime) -> None:
        """The computation died. Ending the lease has it treated as if the whole worker had."""
        self._held().update(lease_until=now - LEASE)

    @transaction.atomic
    def _end(self, now: datetime, output: bytes, **fields: object) -> None:
        if self._held().update(finished_at=now, **fields):
            JobData.objects.filter(job=self.key).update(input=b"", output=output)

    def _held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.key, state=Job.State.RUNNING, claims=self.claim)


def claim(now: datetime) -> Lease | None:
    """Take the job that has waited longest, or one whose worker has gone quiet."""
    while job := claimable(now).order_by("queued_at").first():
        interruptions = job.interruptions + (job.state == Job.State.RUNNING)
        taken = {"state": Job.State.RUNNING, "progress": 0, "interruptions": interruptions, "lease_until": now + LEASE}
        if claimable(now).filter(pk=job.pk, claims=job.claims).update(claims=F("claims") + 1, **taken):
            lease = Lease(job.key, job.kind, job.claims + 1)
            if interruptions < MAX_INTERRUPTIONS:
                return lease
            lease.fail(KEEPS_KILLING, now)
    return None
