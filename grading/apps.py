from typing import Any

from django.apps import AppConfig


class GradingConfig(AppConfig):
    name = "grading"

    def ready(self) -> None:
        from labs.signals import lab_closed, terms_changed

        lab_closed.connect(_on_closed)
        terms_changed.connect(_on_new_terms)


def _on_closed(sender: object, signal: object, **closing: Any) -> None:
    # Imported when needed: scoring brings in numpy, which most commands can do without.
    from grading.closing import close_attempts

    close_attempts(**closing)


def _on_new_terms(sender: object, signal: object, **changed: Any) -> None:
    from grading.results import refresh

    refresh(**changed)
