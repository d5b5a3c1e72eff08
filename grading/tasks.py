"""The Celery task that sends grades to platforms, and what wakes it."""

import time
from contextlib import suppress
from datetime import datetime
from threading import Lock
from typing import Any

from django.dispatch import receiver

from courseware.project.celery import app
from courseware.signals import clock
from grading.lti.models import Column

TURN = 20
# Looking for changes takes at most this share of a worker's time, however many grades there are.
LOOKING = 0.02

# A worker has two threads, and one is always left for students' jobs.
_sending = Lock()
_next_look = 0.0


@app.task(name="grading.send_grades")
def send_grades() -> None:
    from grading.lti import passback

    if _sending.acquire(blocking=False):
        try:
            passback.send_due(TURN)
        finally:
            _sending.release()


@receiver(clock)
def _on_clock(*, now: datetime, **signal: Any) -> None:
    global _next_look
    if not Column.objects.exists():
        return
    from grading.lti import passback

    if (began := time.monotonic()) >= _next_look:
        passback.notice_changes(now)
        _next_look = began + (time.monotonic() - began) / LOOKING
    if not _sending.locked() and passback.due(now).exists():
        # While Redis is down the rows wait, and a later tick asks again.
        with suppress(send_grades.OperationalError):
            send_grades.apply_async(retry=False)
