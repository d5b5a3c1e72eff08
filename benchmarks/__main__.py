"""`./run bench [NAME]...` prints the tables of docs/performance.md. It works on scratch data."""

import os
import sys
import tempfile
from importlib import import_module

import django
from django.core.management import call_command

NAMES = ("sweep", "intervals", "subgroups", "folds", "evaluate", "site", "staff", "commands", "slider", "load")

if strangers := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {min(strangers)!r}. Choose from: {', '.join(NAMES)}.")

with tempfile.TemporaryDirectory() as directory:
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(BASERATE_DATA_DIR=directory, DJANGO_SETTINGS_MODULE="courseware.project.settings")
    django.setup()
    call_command("migrate", verbosity=0)
    import_module("courseware.project.static_files").collect()
    for name in sys.argv[1:] or NAMES:
        import_module(f"benchmarks.{name}").run()
