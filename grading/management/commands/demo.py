from typing import Any

from django.utils import timezone

from courseware.management.base import ApartCommand
from courseware.project import server
from grading import demo


class Command(ApartCommand):
    help = "Serve a sample course on this computer, apart from real data, and print its sign-ins."

    def handle(self, *args: Any, port: int | None, **options: Any) -> None:
        listener = self.listen(port)
        sign_ins = "\n".join(f"  {login:<12}{password}" for login, password in demo.set_up(timezone.now()).items())
        greeting = (
            f"\nThe Baserate demo is at {server.address_of(listener)}\n\n  {'Login':<12}Password\n{sign_ins}\n\n"
            "The passwords are new at each start, and the work is kept. Press Ctrl+C to stop."
        )
        server.serve(listener, lambda: print(greeting, flush=True))
