from datetime import datetime

from analytics.digests import digest_of
from analytics.models import Dataset


def store(data: bytes, now: datetime, kind: str = "") -> str:
    """Keep a file, once however often it is given. Returns its digest."""
    digest = digest_of(data, kind)
    if not Dataset.objects.filter(pk=digest).exists():
        row = Dataset(digest=digest, data=data, size=len(data), stored_at=now)
        Dataset.objects.bulk_create([row], ignore_conflicts=True)
    return digest


def read(digest: str) -> bytes:
    return bytes(Dataset.objects.values_list("data", flat=True).get(pk=digest))
