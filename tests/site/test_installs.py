"""Each way of installing serves the demo from outside the checkout. They download packages, so only CI runs them."""

import os
import re
import subprocess
import sys

import httpx
import pytest

from tests import programs
from tests.files import ROOT
from tests.live import Site
from tests.site.test_demo import demo, status_of

pytestmark = pytest.mark.skipif(
    not os.environ.get("CI") or programs.ON_POSTGRESQL, reason="Set CI to run it. The demo always uses SQLite."
)


def uv(*args):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, args)], check=True)


def wheel(folder):
    uv("build", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", [wheel, lambda folder: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_install_serves_the_demo(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    uv("venv", "--python", sys.executable, "venv")
    uv("pip", "install", "--python", "venv/bin/python", source(tmp_path))
    site = Site(tmp_path)
    site.command_line = lambda *args: [tmp_path / "venv/bin/baserate", *map(str, args)]
    with demo(site) as passwords:
        for path in ("/courses/judging-models/labs/model-card/", "/admin/labs/lab/write/judging-models/rare-events/"):
            assert status_of(site, path, "instructor", passwords["instructor"]) == 200
        with httpx.Client(base_url=site.url, trust_env=False) as browser:
            sheet = re.search(r"/static/\S+\.css", browser.get("/accounts/login/").text)[0]
            assert browser.get(sheet).headers["Content-Type"].startswith("text/css")
