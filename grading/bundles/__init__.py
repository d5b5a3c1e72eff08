"""A course without its students: to copy for next term, or to take to another site."""
