"""Tells a worker on Redis that there is a job. The message holds nothing, so losing it only costs a moment."""

import logging
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings

logger = logging.getLogger(__name__)
TASK = "analytics.work"

# A request must not wait for a Redis that is down. The thread starts on first use, and so after any fork.
_sender = ThreadPoolExecutor(max_workers=1, thread_name_prefix="wake")


def wake_worker() -> None:
    if settings.REDIS_URL:
        _sender.submit(_send)


def _send() -> None:
    # A site without Redis never loads Celery into its web processes.
    from kombu.exceptions import OperationalError

    from courseware.project.celery import app

    try:
        app.send_task(TASK, retry=False, ignore_result=True)
    except OperationalError as error:
        logger.warning("Redis did not answer, so a job will start when a worker next looks: %s", error)
