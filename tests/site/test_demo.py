import os
import re
import signal
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from django.core.management import CommandError, call_command

from tests.live import Site


@contextmanager
def demo(site):
    """Yields the passwords that it printed, by login."""
    command = site.command_line("demo", "--port", site.port)
    with subprocess.Popen(command, env=site.env, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            printed = ""
            while "Ctrl+C" not in printed:
                printed += (line := process.stdout.readline())
                assert line, printed
            assert site.url in printed
            yield dict(re.findall(r"^ +(instructor|ta|student) +(\S+)$", printed, re.MULTILINE))
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def status_of(site, path, login, password):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as browser:
        browser.get("/accounts/login/")
        form = {"login": login, "password": password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        browser.post("/accounts/login/", data=form)
        return browser.get(path).status_code


def test_the_demo_prints_fresh_sign_ins_that_work_and_keeps_away_from_real_data(tmp_path):
    site, lab = (
        Site(tmp_path, database_url="mysql://for-another-project"),
        "/courses/judging-models/labs/cheapest-line/",
    )
    site.env["BASERATE_URL"] = "https://labs.example.edu"
    with demo(site) as first:
        assert status_of(site, lab, "student", first["student"]) == 200
        assert status_of(site, "/courses/judging-models/gradebook/", "ta", first["ta"]) == 200
        assert status_of(site, "/admin/", "instructor", first["instructor"]) == 200
    with demo(site) as second:
        assert len({*first.values(), *second.values()}) == 6
        assert [status_of(site, lab, "student", printed["student"]) for printed in (first, second)] == [302, 200]
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["demo"]


def test_the_demo_refuses_to_start_on_the_real_sites_settings():
    with pytest.raises(CommandError, match="apart from real data"):
        call_command("demo")
