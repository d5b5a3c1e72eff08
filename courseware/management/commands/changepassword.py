from django.contrib.auth.management.commands import changepassword

from courseware.management.base import SiteCommand


class Command(SiteCommand, changepassword.Command):
    help = "Give an account a new password, which is asked for twice."
    requires_migrations_checks = False
