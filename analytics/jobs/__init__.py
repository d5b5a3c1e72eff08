"""Heavy computations, run by Celery workers from a table of jobs. docs/architecture.md has the design."""
