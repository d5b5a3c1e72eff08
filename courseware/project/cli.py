"""The entry point behind `manage.py`, `./run COMMAND` and `baserate`."""

import io
import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import Error as DatabaseError

from courseware.project import environment
from courseware.refusals import Refusal


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "courseware.project.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names and exported grades must not depend on the locale of a cron job.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        if sys.argv[1:] and sys.argv[1] in environment.APART_COMMANDS:
            environment.set_apart(sys.argv[1])
        # Django's own first look at the settings hides a bad one behind a later, unrelated error.
        settings.INSTALLED_APPS  # noqa: B018
        execute_from_command_line(sys.argv)
    except (Refusal, ImproperlyConfigured, OSError, UnicodeError, DatabaseError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"The database {_which()} reported: {error}" if isinstance(error, DatabaseError) else str(error))
    except EOFError:
        sys.exit("The command asked a question, and its input ended.")
    except KeyboardInterrupt:
        sys.exit(130)


def _which() -> str:
    return "at DATABASE_URL" if os.environ.get("DATABASE_URL") else "in BASERATE_DATA_DIR"
