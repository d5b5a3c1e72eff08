from argparse import ArgumentParser
from socket import socket
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from courseware.management.base import SiteCommand
from courseware.project import environment, server
from courseware.refusals import Invalid
from grading import demo

HOST = "127.0.0.1"


class Command(SiteCommand):
    help = "Serve a sample course on this computer, apart from real data, and print its sign-ins."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, help=f"By default {server.DEFAULT_PORT}, or any free one.")

    def execute(self, *args: Any, **options: Any) -> Any:
        if not environment.in_demo():
            raise CommandError("Start the demo with `./run` or `baserate demo`, which keep it apart from real data.")
        return super().execute(*args, **options)

    def handle(self, *args: Any, port: int | None, **options: Any) -> None:
        listener = _any_port() if port is None else server.listen(HOST, port)
        sign_ins = "\n".join(f"  {login:<12}{password}" for login, password in demo.set_up(timezone.now()).items())
        greeting = (
            f"\nThe Baserate demo is at {server.address_of(listener)}\n\n  {'Login':<12}Password\n{sign_ins}\n\n"
            "The passwords are new at each start, and the work is kept. Press Ctrl+C to stop."
        )
        server.serve(listener, lambda: print(greeting, flush=True))


def _any_port() -> socket:
    try:
        return server.listen(HOST, server.DEFAULT_PORT)
    except Invalid:
        return server.listen(HOST, 0)
