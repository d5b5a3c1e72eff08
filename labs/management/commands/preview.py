from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from courseware.management.base import ApartCommand
from courseware.models import Course, Role
from courseware.project import server
from courseware.seats import enroll
from labs.authoring import previews
from labs.authoring.watched_file import WatchedFile
from labs.format.parser import read_file


class Command(ApartCommand):
    help = "Serve one lab file on this computer, apart from real data, and follow it as it changes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, port: int | None, **options: Any) -> None:
        read_file(file)
        listener = self.listen(port)
        course, _ = Course.objects.get_or_create(slug="preview", defaults={"title": "Preview"})
        seat = enroll(actor=None, course=course, login="author", role=Role.INSTRUCTOR, now=timezone.now()).seat
        previews.remove(course, (watched := WatchedFile(file, seat)).name)
        # Django takes any object with `urlpatterns`. Cookies ignore ports, and a real site may be on this computer.
        settings.ROOT_URLCONF, settings.SESSION_COOKIE_NAME = watched, "previewing"
        greeting = f"{file} is at {server.address_of(listener)}?key={watched.key}\nPress Ctrl+C to stop."
        server.serve(listener, lambda: print(greeting, flush=True))
