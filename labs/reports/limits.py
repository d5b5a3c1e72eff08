"""How much one person may upload and keep."""

import math
from dataclasses import dataclass

from django.db.models import Count, Sum

from courseware.models import User
from courseware.refusals import TooLarge, TooMany
from courseware.tables import MAX_BYTES
from labs.models import Report

MB = 10**6
MAX_FILE = MAX_BYTES
MAX_KEPT = 500 * MB
MAX_REPORTS = 20


def size_in_words(size: int) -> str:
    """In the limits' own units. Django's `filesizeformat` counts in powers of two."""
    return f"{size / MB:.1f} MB" if size >= MB else f"{math.ceil(size / 1_000)} kB"


@dataclass(frozen=True)
class Room:
    """What a person keeps, in all their courses together."""

    reports: int
    size: int

    @classmethod
    def of(cls, user: User) -> "Room":
        # A dropped seat's reports cannot be deleted, so they must not use up the room.
        kept = Report.objects.filter(seat__user=user, seat__dropped=False)
        return cls(**kept.aggregate(reports=Count("pk"), size=Sum("dataset__size", default=0)))

    @property
    def largest(self) -> int:
        """The size of the largest file that fits."""
        return max(0, min(MAX_FILE, MAX_KEPT - self.size))

    @property
    def too_large(self) -> str:
        if self.largest == MAX_FILE:
            return f"A file can be at most {MAX_FILE // MB} MB. Leave out the columns that the report does not need."
        return (
            f"You can keep {MAX_KEPT // MB} MB of files in all your courses together, and have "
            f"{self.largest // MB} MB left. Delete a report to make room."
        )

    @property
    def full(self) -> str:
        """Why no file would be taken, if none would."""
        words = f"You can keep {MAX_REPORTS} reports in all your courses together. Delete one to make room."
        return words if self.reports >= MAX_REPORTS else ""

    def require(self, size: int) -> None:
        if self.full:
            raise TooMany(self.full)
        if size > self.largest:
            raise TooLarge(self.too_large)
