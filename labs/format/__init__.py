"""A lab file, from text to a checked `Document`. docs/labs.md is the reference."""
