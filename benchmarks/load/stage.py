"""The site under test, in processes of its own."""

import json
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil

from tests import programs
from tests.live import Site

STUDENTS = 2_000


class Stage:
    def __init__(self, directory: Path, stack: ExitStack, *, is_embedded: bool) -> None:
        self.roots: list[int] = []
        if is_embedded:
            self.site = Site(directory, "")
        else:
            database, redis = stack.enter_context(programs.PostgreSQL()), programs.Redis()
            redis.start()
            stack.callback(redis.kill)
            self.site = Site(directory, database.new_database(), redis.url)
            self.roots = [
                int(Path(database.directory, "data/postmaster.pid").read_text().split()[0]),
                redis.process.pid,
            ]
        self.site.command_line = lambda *args: [sys.executable, "-m", "benchmarks.manage", *map(str, args)]
        self.site.command("create_course", "first")
        *self.students, self.assistant = self.ask(f"seat_class({STUDENTS})")
        stack.callback(self.site.kill)
        self.site.start()
        self.roots += [process.pid for process in (self.site.process, self.site.celery) if process]

    def ask(self, call: str) -> Any:
        return json.loads(self.site.script(f"from benchmarks.load import records; records.{call}"))

    def _processes(self) -> list[psutil.Process]:
        return [one for root in map(psutil.Process, self.roots) for one in (root, *root.children(recursive=True))]

    def cpu_seconds(self) -> float:
        """Of the site, its worker and its database together."""
        return self._sum(lambda process: sum(process.cpu_times()[:4]))

    def megabytes(self) -> float:
        """With each shared page counted once."""
        return self._sum(lambda process: process.memory_full_info().pss) / 1e6

    def _sum(self, read: Any) -> float:
        total = 0.0
        for process in self._processes():
            with suppress(psutil.NoSuchProcess):
                total += read(process)
        return total
