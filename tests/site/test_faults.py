"""Real processes break during writes. No acknowledged write is lost, none is doubled, and jobs finish afterwards."""

import errno
import subprocess
from pathlib import Path

import psutil
import pytest
import redis as redis_client

from tests import programs
from tests.live import Site
from tests.site.test_demo import status_of
from tests.site.test_workers import computing
from tests.site.writers import Class

SMALL_DISK = 'mount -t tmpfs -o size=64m tmpfs "$0" && cp -a "$1/." "$0" && shift && BASERATE_DATA_DIR="$0" exec "$@"'


@pytest.fixture
def own():
    """Starts sites, and ends them."""
    started = []
    yield lambda site, *wrapper: (started.append(site), site.start(*wrapper), site)[-1]
    for site in started:
        site.kill()


def test_killing_web_processes_the_worker_and_then_everything(own, tmp_path):
    site = own(Site(tmp_path))
    with Class(site).writing() as students:
        students.start_job()
        computing(site)
        for child in psutil.Process(site.process.pid).children():
            if "serve" in child.cmdline():
                child.kill()
        site.kill_worker()
        students.goes_on()
        site.kill()
        students.is_refused()
        site.start()
        students.job_finishes()
    students.assert_stored_exactly_once()


def test_with_redis_emptied_or_down_students_sign_in_save_and_submit(own, tmp_path):
    (redis := programs.Redis()).start()
    try:
        site = own(Site(tmp_path, redis_url=redis.url))
        with Class(site).writing() as students:
            redis_client.from_url(redis.url).flushall()
            students.goes_on()
            redis.kill()
            students.start_job()
            ada = site.enroll(students.course)
            assert status_of(site, f"/courses/{students.course}/", ada.login, ada.password) == 200
            students.goes_on()
            redis.start()
            students.job_finishes()
    finally:
        redis.kill()
    students.assert_stored_exactly_once()
    assert [writer.retries for writer in students.writers] == [0] * 4


@pytest.mark.usefixtures("redis_site")
def test_postgresql_crashing_and_restarting_while_another_site_shares_redis(own, tmp_path, redis):
    with programs.PostgreSQL() as database:
        site = own(Site(tmp_path, database.new_database(), redis.url))
        with Class(site).writing() as students:
            students.start_job()
            computing(site)
            database.crash()
            students.is_refused()
            database.start()
            students.job_finishes()
        students.assert_stored_exactly_once()


def test_a_full_disk(own, tmp_path):
    unshare = [programs.find("unshare", package="util-linux"), "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"], check=False).returncode:
        programs.lack("This system does not let a test mount a small disk of its own.")
    site, disk = Site(tmp_path, database_url=""), tmp_path / "disk"
    students = Class(site)
    disk.mkdir()
    own(site, *unshare, "sh", "-c", SMALL_DISK, disk, tmp_path / "data")
    # Only the server's own processes have the small disk, and this is the way in from outside.
    inside = Path(f"/proc/{site.process.pid}/root{disk}")
    with students.writing():
        students.start_job()
        with pytest.raises(OSError, match=str(errno.ENOSPC)):
            (inside / "filler").write_bytes(bytes(64 * 2**20))
        students.is_refused()
        (inside / "filler").unlink()
        students.job_finishes()
    psutil.Process(site.process.pid).suspend()
    for process in psutil.Process(site.process.pid).children(recursive=True):
        process.suspend()
    for file in inside.glob("baserate.sqlite3*"):
        (tmp_path / "data" / file.name).write_bytes(file.read_bytes())
    for process in psutil.Process(site.process.pid).children(recursive=True):
        process.kill()
    students.assert_stored_exactly_once()
    assert "disk is full" in site.log
