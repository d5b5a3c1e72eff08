"""Deletes what has expired. Django would keep it, and some of it is about people."""

from datetime import datetime

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection

CACHE_TABLE = str(settings.CACHES["default"]["LOCATION"])


def tidy(*, now: datetime) -> None:
    Session.objects.filter(expire_date__lt=now).delete()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {CACHE_TABLE} WHERE expires < %s", [connection.ops.adapt_datetimefield_value(now)])
