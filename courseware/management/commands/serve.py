from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from courseware import first_administrator, mail
from courseware.management.base import SiteCommand
from courseware.project import server


class Command(SiteCommand):
    help = "Bring the database up to date, then serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the whole network.")
        parser.add_argument("--port", type=int, default=server.DEFAULT_PORT)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = server.listen(host, port)
        greeting = f"Baserate is at {server.address_of(listener)}"
        if first_administrator.is_needed():
            path = first_administrator.link_path()
            link = mail.public_url(path) if settings.PUBLIC_ADDRESS else server.address_of(listener) + path[1:]
            greeting += f"\nIt has no administrator yet. To become the first, open this within a day:\n{link}"
        server.serve(listener, lambda: print(greeting, flush=True))
