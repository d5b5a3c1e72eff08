"""Reads every table as of one moment, while the site goes on writing."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from courseware.backups import stream
from courseware.backups.stream import Batch

# A sign-in would let whoever holds the file act as that person.
LEFT_OUT = ("sessions",)
ROWS_AT_ONCE = 500


def back_up(file: IO[bytes]) -> int:
    """Returns the number of rows."""
    with _one_moment():
        loader = MigrationLoader(connection)
        applied = list(loader.applied_migrations)
        every = loader.project_state(applied).apps.get_models(include_auto_created=True)
        stored = [model for model in every if not model._meta.proxy and model._meta.app_label not in LEFT_OUT]
        return stream.write(file, applied, (batch for model in stored for batch in _batches(model)))


@contextmanager
def _one_moment() -> Iterator[None]:
    sqlite: Any = connection
    is_sqlite = connection.vendor == "sqlite"
    connection.ensure_connection()
    if is_sqlite:
        # The site's usual kind of transaction would stop every save until the backup ended.
        usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
    try:
        with transaction.atomic():
            if not is_sqlite:
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    finally:
        if is_sqlite:
            sqlite.transaction_mode = usual


def _batches(model: type[models.Model]) -> Iterator[Batch]:
    fields = model._meta.concrete_fields
    # JSON goes as its text, which MessagePack cannot change and nobody has to parse.
    read = [Cast(f.attname, models.TextField()) if isinstance(f, models.JSONField) else f.attname for f in fields]
    size = 1 if any(isinstance(field, models.BinaryField) for field in fields) else ROWS_AT_ONCE
    rows = model._base_manager.order_by("pk").values_list(*read).iterator(size)
    while batch := list(islice(rows, size)):
        yield Batch(model._meta.label_lower, [field.attname for field in fields], batch)
