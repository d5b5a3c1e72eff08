import sys
from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from courseware import accounts
from courseware.management.base import SiteCommand
from courseware.refusals import Invalid


class Command(SiteCommand, createsuperuser.Command):
    help = "Make a site administrator, who creates courses and resets passwords in admin."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        # Django would make no account and still report success.
        if options["interactive"] and not sys.stdin.isatty():
            raise Invalid("Run this in a terminal, or give --noinput, --username and --email.")
        super().handle(*args, **options)

    def _validate_username(self, username: str, verbose_field_name: str, database: str) -> str | None:
        # Django's own check would let through a login that differs only in letter case.
        if accounts.find_account(username):
            return "That login is taken."
        return super()._validate_username(username, verbose_field_name, database)  # type: ignore[misc]
