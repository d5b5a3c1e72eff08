"""Static files get names that change with their content, so browsers keep them, and are compressed once."""

import hashlib
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

# Translations of admin's drop-downs, which the site never loads.
UNUSED = ["i18n"]


class Storage(CompressedManifestStaticFilesStorage):
    support_js_module_import_aggregation = True
    keep_only_hashed_files = True
    # Each pass renames one more level of imports.
    max_post_process_passes = 20


def collect() -> None:
    """Run collectstatic, unless no source file has changed since it last ran."""
    digest = hashlib.sha256()
    sources = [(name, storage) for finder in get_finders() for name, storage in finder.list(UNUSED)]
    for name, storage in sorted(sources, key=lambda source: source[0]):
        digest.update(name.encode() + Path(storage.path(name)).read_bytes())
    stamp = Path(settings.STATIC_ROOT) / "sources.sha256"
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=UNUSED)
        stamp.write_text(digest.hexdigest())
