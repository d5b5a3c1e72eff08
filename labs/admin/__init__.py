"""Importing a module registers its pages. `grading` registers the page for labs, after adding its own actions."""

from labs.admin import attempts, datasets, ladders, locks, schedules

__all__ = ["attempts", "datasets", "ladders", "locks", "schedules"]
