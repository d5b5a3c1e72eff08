from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from courseware import accounts
from courseware.management.base import SiteCommand
from courseware.refusals import NotFound


class Command(SiteCommand):
    help = "Print a new API token for an account. Earlier tokens keep working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("login")

    def handle(self, *args: Any, login: str, **options: Any) -> None:
        user = accounts.find_account(login)
        if user is None:
            raise NotFound(f"There is no account {login!r}. Make it with enroll.")
        self.stdout.write(accounts.issue_token(actor=None, user=user, now=timezone.now()))
