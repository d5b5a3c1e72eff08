"""2,000 scripted students against real processes on loopback. The script shares the machine with the site."""

import asyncio
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.load.phases import measure
from benchmarks.load.stage import Stage


def run() -> None:
    for name in ("SQLite", "PostgreSQL and Redis"):
        with ExitStack() as stack:
            stage = Stage(Path(stack.enter_context(tempfile.TemporaryDirectory())), stack, is_embedded=name == "SQLite")
            print(f"\n### {name}", flush=True)
            asyncio.run(measure(stage))
