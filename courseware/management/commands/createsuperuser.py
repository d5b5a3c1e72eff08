from django.contrib.auth.management.commands import createsuperuser

from courseware.management.base import SiteCommand


class Command(SiteCommand, createsuperuser.Command):
    help = "Make a site administrator, who creates courses and resets passwords in admin."
    requires_migrations_checks = False
