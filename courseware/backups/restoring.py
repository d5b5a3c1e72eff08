"""Replaces the whole database with a backup, in one transaction."""

import json
from collections.abc import Iterator
from typing import IO, Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from courseware.backups import stream
from courseware.backups.stream import Batch
from courseware.housekeeping import CACHE_TABLE
from courseware.models import Course, User
from courseware.refusals import Conflict, Invalid


def restore(file: IO[bytes], *, overwrite: bool) -> int:
    """The tables are built as they were at the backup, filled, and then migrated. Returns the number of rows."""
    migrations, batches = stream.read(file)
    if set(migrations) - MigrationExecutor(connection).loader.graph.nodes.keys():
        raise Invalid("This backup is from a later release of Baserate. Upgrade this site first.")
    # SQLite changes a table only while it is not checking foreign keys, and cannot stop checking in a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        if not overwrite and (User.objects.exists() or Course.objects.exists()):
            raise Conflict("This site already has accounts or courses. To replace them all, add --overwrite.")
        _drop_tables()
        # They are sorted, so this keeps each app's last.
        then = MigrationExecutor(connection).migrate(list(dict(migrations).items())).apps
        # On PostgreSQL this also defers the checks that migrating made immediate, so tables fill in any order.
        connection.check_constraints()
        rows = _fill(then, batches)
        connection.check_constraints()
        (executor := MigrationExecutor(connection)).migrate(executor.loader.graph.leaf_nodes())
    return rows


def _drop_tables() -> None:
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    with connection.cursor() as cursor:
        for table in {*ours, CACHE_TABLE, "django_migrations"} & set(connection.introspection.table_names()):
            cursor.execute(connection.SchemaEditorClass.sql_delete_table % {"table": connection.ops.quote_name(table)})


def _fill(then: Any, batches: Iterator[Batch]) -> int:
    rows = 0
    for batch in batches:
        model = then.get_model(batch.model)
        parsed = [isinstance(model._meta.get_field(name), models.JSONField) for name in batch.fields]
        values = (
            [json.loads(v) if p and v is not None else v for p, v in zip(parsed, row, strict=True)]
            for row in batch.rows
        )
        model._base_manager.bulk_create(model(**dict(zip(batch.fields, row, strict=True))) for row in values)
        rows += len(batch.rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), then.get_models(include_auto_created=True)):
            cursor.execute(statement)
    return rows
