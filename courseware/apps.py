import sqlite3
from typing import Any

from django.apps import AppConfig
from django.contrib.admin import apps
from django.db.backends.signals import connection_created


class CoursewareConfig(AppConfig):
    name = "courseware"

    def ready(self) -> None:
        connection_created.connect(_use_sqlites_own_limit)


def _use_sqlites_own_limit(connection: Any, **signal: Any) -> None:
    """Django assumes 999 variables to a statement, and would hand in a class's drafts 90 at a time."""
    if connection.vendor == "sqlite":
        connection.features.max_query_params = connection.connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)


class AdminConfig(apps.SimpleAdminConfig):
    default = False
    default_site = "courseware.admin_site.AdminSite"
