"""Importing a module registers its pages."""

from grading.admin import labs, submissions

__all__ = ["labs", "submissions"]
