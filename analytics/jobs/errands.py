"""Long work for staff, such as a regrade. It needs the database, so it runs in the worker itself.

A killed worker has it run again from the start, so it must skip what it has done. It commits in batches and reports
progress between them, which is what renews its lease.
"""

import logging
import secrets
from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils.module_loading import import_string

from analytics.jobs import isolation, waking
from analytics.jobs.packing import pack
from analytics.jobs.spec import Spec
from analytics.models import Job, JobData
from courseware.refusals import Refusal

logger = logging.getLogger(__name__)
Progress = Callable[[float], None]


class _Overtaken(Exception):
    """Another worker has the lease."""


class Errand(Spec):
    kind = "errand"

    function: str
    arguments: dict[str, Any]
    # No two requests share an errand.
    nonce: str

    def run(self, carry_on: Callable[[float], bool]) -> bytes | None:
        def progress(share: float) -> None:
            if not carry_on(share):
                raise _Overtaken

        try:
            return pack(import_string(self.function)(progress=progress, **self.arguments))
        except _Overtaken:
            return None
        except Refusal as refusal:
            raise isolation.Failed(str(refusal)) from None
        except Exception:
            logger.exception("The errand %s failed", self.function)
            raise isolation.Failed(
                "Something went wrong on the server. What was finished is kept, so try again."
            ) from None


@transaction.atomic
def start(function: Callable[..., dict[str, Any]], arguments: dict[str, Any], now: datetime) -> Job:
    """Have a worker call `function(progress=..., **arguments)`."""
    errand = Errand(
        function=f"{function.__module__}.{function.__name__}", arguments=arguments, nonce=secrets.token_hex()
    )
    job = Job.objects.create(key=errand.key, kind=errand.kind, state=Job.State.QUEUED, queued_at=now)
    JobData.objects.create(job=job, input=errand.packed, output=b"")
    transaction.on_commit(waking.wake_worker)
    return job


def forget_finished(*, before: datetime) -> None:
    """An output can list students, and is of use only to the page that follows it."""
    Job.objects.filter(kind=Errand.kind, finished_at__lt=before).delete()
