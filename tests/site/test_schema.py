import subprocess
import sys
from pathlib import Path

import pytest

from tests.files import FIRST_LAB, JOBS_LAB

CONFIG = """
headers = {{ Authorization = "Token {token}" }}
[parameters]
"path.course" = "{course}"
"path.lab" = "{lab}"
"""


@pytest.mark.parametrize(("role", "lab"), [("student", "first-lab"), ("instructor", "jobs")])
def test_schemathesis_finds_no_server_error(site, tmp_path, role, lab):
    course = site.course(FIRST_LAB, JOBS_LAB)
    token = site.command("token", site.enroll(course, role).login).stdout.strip()
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(token=token, course=course, lab=lab))
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/schema/", "--url", site.url]
    options = ["--checks", "not_a_server_error", "--phases", "coverage,fuzzing", "--max-examples", "30", "--seed", "1"]
    done = subprocess.run([*command, *options], cwd=tmp_path, env={"NO_PROXY": "*"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5_000:]
    assert (
        site.script(f"from labs.models import *; print(Attempt.objects.filter(lab__course__slug={course!r}).count())")
        == "1"
    )
