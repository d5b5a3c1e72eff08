from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import BaseCommand, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


class SiteCommand(BaseCommand):
    """A command that uses the database. It brings the tables up to date first, so commands work in any order."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
            locks.lock(lock, locks.LOCK_EX)
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        return super().execute(*args, **options)
