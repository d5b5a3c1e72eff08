"""The site's own command line, with the floor's route beside the others."""

import os

from django.conf import settings

from courseware.project.cli import main

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "courseware.project.settings"
    settings.ROOT_URLCONF = "benchmarks.floor"
    main()
