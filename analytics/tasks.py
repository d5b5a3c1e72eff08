"""The one Celery task, and the watch that each worker keeps on the job table and on the clock."""

import logging
import time
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count
from threading import Event, Thread
from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.db import Error, connection
from django.dispatch import Signal, receiver
from django.utils import timezone

from analytics import datasets
from analytics.jobs import errands, leases, waking, working
from courseware import housekeeping
from courseware.project.celery import app
from courseware.signals import clock

logger = logging.getLogger(__name__)

# Set while a message from the watch has not been taken, so that a busy worker is not sent hundreds.
_is_woken = Event()
RESEND_AFTER = 10
TICK = 5
TIDY_EVERY = 60 * 60 // TICK
ERRANDS_LAST = timedelta(days=2)
_tidying = Signal()


@app.task(name=waking.TASK)
def work() -> None:
    _is_woken.clear()
    working.work()


@worker_ready.connect
def start_watching(**signal: Any) -> None:
    Thread(target=_watch, daemon=True, name="watch-jobs").start()
    Thread(target=_keep_time, daemon=True, name="clock").start()


@receiver(_tidying)
def _tidy(*, now: datetime, **signal: Any) -> None:
    housekeeping.tidy(now=now)
    errands.forget_finished(before=now - ERRANDS_LAST)
    datasets.discard_abandoned(now)


def _keep_time() -> None:
    """Whatever is due by the clock reads the database, so a tick that was missed is made good by the next."""
    for tick in count():
        # Django logs each receiver's error.
        outcomes = [*clock.send_robust(None, now=timezone.now())]
        outcomes += [] if tick % TIDY_EVERY else _tidying.send_robust(None, now=timezone.now())
        if any(isinstance(outcome, Exception) for _, outcome in outcomes):
            connection.close()
        else:
            # For a health check. A full disk must not stop the clock.
            with suppress(OSError):
                (settings.DATA_DIR / "last-tick").touch()
        time.sleep(TICK)


def _watch() -> None:
    """Without Redis this is how a job is noticed. With it, this covers lost messages and dead workers."""
    sent = 0.0
    while True:
        try:
            may_send = not _is_woken.is_set() or time.monotonic() > sent + RESEND_AFTER
            if may_send and leases.claimable(timezone.now()).exists():
                _is_woken.set()
                sent = time.monotonic()
                work.apply_async(retry=False)
        except (Error, work.OperationalError) as error:
            logger.warning("Cannot look for jobs just now: %s", error)
            connection.close()
            time.sleep(2)
        time.sleep(2 if settings.REDIS_URL else 0.1)
