from typing import Any

from django.apps import AppConfig


class GradingConfig(AppConfig):
    name = "grading"

    def ready(self) -> None:
        from labs.signals import lab_closed

        lab_closed.connect(_on_closed)


def _on_closed(sender: object, signal: object, **closing: Any) -> None:
    # Imported when needed: scoring brings in numpy, which most commands can do without.
    from grading.closing import close_attempts

    close_attempts(**closing)
