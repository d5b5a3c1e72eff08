"""Stored files. They are kept in pieces, since on SQLite every save waits while one statement writes."""

import secrets
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction

from analytics.digests import digest_of
from analytics.models import Dataset, Piece

PIECE = 2**20
# Longer than any request, so that pieces with no dataset by then will never get one.
ABANDONED_AFTER = timedelta(hours=1)


def stage(data: bytes, now: datetime) -> str:
    """Write a large file's pieces, each in a transaction of its own. Call it outside one, and pass on the result."""
    label, view = secrets.token_hex(16), memoryview(data)
    for number, start in enumerate(range(0, len(data), PIECE)):
        Piece.objects.create(label=label, number=number, data=view[start : start + PIECE], stored_at=now)
    return label


def store(data: bytes, now: datetime, kind: str = "") -> str:
    """Keep a file, once however often it is given. Returns its digest."""
    digest = digest_of(data, kind)
    if not Dataset.objects.filter(pk=digest).exists():
        adopt(digest, label := stage(data, now), len(data), now)
        discard(label)
    return digest


def adopt(digest: str, label: str, size: int, now: datetime) -> None:
    """Make staged pieces a dataset, unless there is one. Discard them afterwards, which spares those in use."""
    Dataset.objects.bulk_create([Dataset(digest=digest, label=label, size=size, stored_at=now)], ignore_conflicts=True)


def read(digest: str) -> bytes:
    label, size = Dataset.objects.values_list("label", "size").get(pk=digest)
    data = b"".join(Piece.objects.filter(label=label).order_by("number").values_list("data", flat=True))
    if len(data) != size:
        raise Dataset.DoesNotExist("It was deleted while it was being read.")
    return data


def forget(digest: str) -> None:
    for dataset in Dataset.objects.filter(pk=digest):
        dataset.delete()
        transaction.on_commit(partial(discard, dataset.label))


def discard(label: str) -> None:
    """Delete pieces that no dataset has, one at a time."""
    if not Dataset.objects.filter(label=label).exists():
        for pk in list(Piece.objects.filter(label=label).values_list("pk", flat=True)):
            Piece.objects.filter(pk=pk).delete()


def discard_abandoned(now: datetime) -> None:
    """Those that a killed process left behind."""
    old = Piece.objects.filter(stored_at__lt=now - ABANDONED_AFTER).exclude(label__in=Dataset.objects.values("label"))
    for label in set(old.values_list("label", flat=True)):
        discard(label)
