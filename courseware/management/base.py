from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socket import socket
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from courseware.project import environment
from courseware.refusals import Invalid

# Any number that nothing else on the database server uses.
MIGRATING = 0x6261_7365


@contextmanager
def _taking_turns() -> Iterator[None]:
    """Processes that start together, perhaps on different machines, migrate one at a time."""
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
            locks.lock(lock, locks.LOCK_EX)
            yield
        return
    connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATING])
    try:
        yield
    finally:
        connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [MIGRATING])


class SiteCommand(BaseCommand):
    """A command that uses the database. It brings the tables up to date first, so commands work in any order."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        with _taking_turns():
            executor = MigrationExecutor(connection)
            if executor.loader.applied_migrations.keys() - executor.loader.graph.nodes.keys():
                raise Invalid("A later release of Baserate has used this database. Upgrade, or restore a backup.")
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        return super().execute(*args, **options)


class ApartCommand(SiteCommand):
    """Serves this computer alone, on data of its own. It is listed in `environment.APART_COMMANDS`."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, help="By default 8000, or any free one.")

    def execute(self, *args: Any, **options: Any) -> Any:
        if not environment.is_apart():
            raise CommandError("Start this with `./run` or `baserate`, which keep it apart from real data.")
        return super().execute(*args, **options)

    def listen(self, port: int | None) -> socket:
        # Most commands can do without importing the server.
        from courseware.project import server

        if port is None:
            with suppress(Invalid):
                return server.listen("127.0.0.1", server.DEFAULT_PORT)
        return server.listen("127.0.0.1", port or 0)
