import warnings
from argparse import ArgumentParser
from typing import Any

from courseware.management.base import SiteCommand
from courseware.project import supervisor
from courseware.project.celery import app


class Command(SiteCommand):
    help = "Run a Celery worker for jobs. Without REDIS_URL, serve starts one by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help="Stop when standard input closes.")

    def handle(self, *args: Any, supervised: bool, **options: Any) -> None:
        if supervised:
            supervisor.leave_when_input_closes()
            # It runs as whoever started the server, and Celery's advice names an option that `serve` lacks.
            warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
        app.worker_main(["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"])
