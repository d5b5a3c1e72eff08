"""Importing a module registers its pages."""

from grading.admin import courses, labs, people, platforms, submissions

__all__ = ["courses", "labs", "people", "platforms", "submissions"]
