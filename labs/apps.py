from importlib import import_module
from typing import TYPE_CHECKING, Any

from django.apps import AppConfig

from courseware.signals import became_student, clock, seats_moved

if TYPE_CHECKING:
    from courseware.models import Enrollment


class LabsConfig(AppConfig):
    name = "labs"

    def ready(self) -> None:
        became_student.connect(_discard_trials)
        seats_moved.connect(_on_moved)
        clock.connect(_on_clock)


# Imported when needed: labs bring in numpy, which most commands can do without.
def _on_moved(sender: object, signal: object, **moving: Any) -> None:
    import_module("labs.settling").follow_seats(**moving)


def _on_clock(sender: object, signal: object, **tick: Any) -> None:
    import_module("labs.settling").close_overdue(**tick)


def _discard_trials(seat: "Enrollment", **signal: Any) -> None:
    """A trial was made with the keys at hand, so it must not turn into a student's graded work."""
    seat.attempts.filter(is_trial=True).delete()
