"""Importing a module registers its pages."""

from grading.admin import courses, labs, people, submissions

__all__ = ["courses", "labs", "people", "submissions"]
