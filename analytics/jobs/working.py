"""What a worker does when it wakes."""

import time

from django.utils import timezone

from analytics import datasets
from analytics.jobs import isolation, leases
from analytics.jobs.errands import Errand
from analytics.jobs.kinds import KINDS
from analytics.jobs.packing import unpack
from analytics.models import Dataset, JobData

RENEW_EVERY = 0.25


def work() -> None:
    """Run jobs until none is left."""
    while lease := leases.claim(timezone.now()):
        _run(lease)


def _run(lease: leases.Lease) -> None:
    renewed = time.monotonic()

    def carry_on(share: float) -> bool:
        nonlocal renewed
        if time.monotonic() - renewed < RENEW_EVERY:
            return True
        renewed = time.monotonic()
        return lease.renew(share, timezone.now())

    try:
        spec = (Errand if lease.kind == Errand.kind else KINDS[lease.kind])(
            **unpack(JobData.objects.values_list("input", flat=True).get(job=lease.key))
        )
        if isinstance(spec, Errand):
            output = spec.run(carry_on)
        else:
            output = isolation.run(spec, {digest: datasets.read(digest) for digest in spec.datasets()}, carry_on)
    except (JobData.DoesNotExist, Dataset.DoesNotExist):
        # Where it was cancelled a moment ago, the lease is gone and this writes nothing.
        lease.fail("This job's data has been deleted.", timezone.now())
    except isolation.Failed as failure:
        lease.fail(str(failure), timezone.now())
    except isolation.Died:
        lease.give_up(timezone.now())
    else:
        if output is not None:
            lease.finish(output, timezone.now())
