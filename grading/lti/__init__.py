"""Baserate as an LTI 1.3 tool. docs/lti.md says what it does, and what it was tested against."""
