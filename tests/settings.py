"""The site's own settings, on scratch data. `DATABASE_URL` is dropped so that tests never touch a real site."""

import atexit
import os
import shutil
import tempfile

from tests import programs

for name in [name for name in os.environ if name.startswith("BASERATE_") or name in ("DATABASE_URL", "REDIS_URL")]:
    del os.environ[name]
os.environ["BASERATE_DATA_DIR"] = tempfile.mkdtemp(prefix="baserate-tests-")
atexit.register(shutil.rmtree, os.environ["BASERATE_DATA_DIR"], ignore_errors=True)
if programs.ON_POSTGRESQL:
    os.environ["DATABASE_URL"] = programs.shared_postgresql().new_database()

from courseware.project.settings import *  # noqa: E402, F403
from courseware.project.settings import DATABASES, STATIC_ROOT, STORAGES  # noqa: E402

# pytest-django keeps a database in memory only under this name. A live site has the real backend.
if not programs.ON_POSTGRESQL:
    DATABASES["default"]["ENGINE"] = "django.db.backends.sqlite3"
# A live site gets a database of its own.
os.environ.pop("DATABASE_URL", None)
# Only `serve` collects static files, and the browser tests run it for real.
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT.mkdir()
