from argparse import ArgumentParser
from typing import Any

from courseware.management.base import SiteCommand
from courseware.models import Course
from courseware.project import server


class Command(SiteCommand):
    help = "Bring the database up to date, then serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the whole network.")
        parser.add_argument("--port", type=int, default=server.DEFAULT_PORT)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = server.listen(host, port)
        greeting = f"Baserate is at {server.address_of(listener)}"
        if not Course.objects.exists():
            greeting += "\nIt has no course yet. Make one with create_course, then enroll and load_lab."
        server.serve(listener, lambda: print(greeting, flush=True))
