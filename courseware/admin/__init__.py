"""Importing a module registers its pages."""

from courseware.admin import accounts, audit_log, courses, seats, sections, tokens

__all__ = ["accounts", "audit_log", "courses", "seats", "sections", "tokens"]
