"""What happens to work when a lab closes for a seat."""

from datetime import datetime

from grading import release
from grading.grades import current_grades
from grading.models import Grade
from grading.submissions import freeze, has_changed, is_since_opening, store, submissions_left
from labs.attempts import works_of
from labs.models import Attempt, Lab
from labs.work import Work


def close_attempts(*, lab: Lab, attempts: list[Attempt], now: datetime) -> None:
    """Hand in the drafts that need it. The caller's transaction holds these attempts."""
    works = works_of(attempts)
    latest = current_grades(attempts)
    due = [attempt for attempt in attempts if _is_due(attempt, works[attempt.pk], latest.get(attempt.pk))]
    store(lab, [freeze(attempt, works[attempt.pk], latest.get(attempt.pk), automatic=True, now=now) for attempt in due])
    if lab.released_at:
        release.show_keys(attempts, now)


def _is_due(attempt: Attempt, work: Work, latest: Grade | None) -> bool:
    """A student who has handed in since the lab last opened chose what should count, and that choice stands."""
    last = latest.submission if latest else None
    has_chosen = last is not None and is_since_opening(attempt, last)
    return not has_chosen and has_changed(attempt, work, last) and submissions_left(attempt, work, last) > 0
