"""Reading the current grade, and who may see it."""

from collections.abc import Sequence

from grading.models import Grade
from labs.models import Attempt
from labs.versions import document_of


def current_grade(attempt: Attempt) -> Grade | None:
    return Grade.objects.oldest_first().filter(submission__attempt=attempt).select_related("submission").last()


def current_grades(attempts: Sequence[Attempt]) -> dict[int, Grade]:
    """By attempt id, in one query."""
    events = Grade.objects.oldest_first().filter(submission__attempt__in=attempts).select_related("submission")
    return {grade.submission.attempt_id: grade for grade in events.iterator()}


def shows_score(attempt: Attempt) -> bool:
    """Whether the attempt's owner may see its score."""
    return attempt.seat.is_staff or attempt.is_released or document_of(attempt.version).front.show_score == "submit"
