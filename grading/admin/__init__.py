"""Importing a module registers its pages."""

from grading.admin import courses, labs, submissions

__all__ = ["courses", "labs", "submissions"]
