import re

import pytest

from courseware.project import environment
from tests.files import ROOT
from tests.live import Site
from tests.programs import free_port


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BASERATE_SECRET_KEY", "secret"),
        ("BASERATE_SECRETKEY", "x"),
        ("BASERATE_DATABASE_URL", "postgresql://127.0.0.1/x"),
        ("BASERATE_URL", "labs.example.edu"),
        ("BASERATE_URL", "https://labs.example.edu:port"),
        ("BASERATE_WEB_PROCESSES", "0"),
        ("BASERATE_REQUESTS_A_MINUTE", "many"),
        ("BASERATE_MAIL_URL", "smtp://127.0.0.1"),
        ("BASERATE_DATA_DIR", "/dev/null/data"),
        ("DATABASE_URL", "postgresql://baserate:hunter2@127.0.0.1:{port}/baserate"),
        ("DATABASE_URL", "postgresql://127.0.0.1"),
        ("BASERATE_NOTEBOOK_URL", "https://notebooks.example.org"),
        ("BASERATE_NOTEBOOK_URL", "notebooks"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:six/0"),
    ],
)
def test_a_wrong_setting_stops_the_start_and_is_named(tmp_path, name, value):
    site = Site(tmp_path, database_url="")
    site.env[name] = value.format(port=free_port())
    done = site.command("serve", "--port", site.port, check=False)
    assert (done.returncode, name in done.stderr, re.search("Traceback|hunter2", done.stderr)) == (1, True, None)


def test_the_docs_list_every_setting():
    listed = re.findall(r"(?m)^\| `([A-Z_]+)` \|", (ROOT / "docs/operations.md").read_text())
    assert sorted(listed) == sorted(environment.NAMES)
