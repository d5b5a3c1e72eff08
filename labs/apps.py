from typing import TYPE_CHECKING, Any

from django.apps import AppConfig

from courseware.signals import became_student

if TYPE_CHECKING:
    from courseware.models import Enrollment


class LabsConfig(AppConfig):
    name = "labs"

    def ready(self) -> None:
        became_student.connect(_discard_trials)


def _discard_trials(seat: "Enrollment", **signal: Any) -> None:
    """A trial was made with the keys at hand, so it must not turn into a student's graded work."""
    seat.attempts.filter(is_trial=True).delete()
