"""The Celery app: `celery -A courseware.project worker`, or the `worker` command."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "courseware.project.settings")

app = Celery("baserate")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
