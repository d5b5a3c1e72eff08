import gzip
import io
import stat
import subprocess

import msgpack
import pytest

from courseware.backups import stream
from tests import programs
from tests.live import Site
from tests.site.writers import Class

EVERYTHING = """
import hashlib, json
from django.apps import apps
def plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)
models = apps.get_models(include_auto_created=True)
tables = {m._meta.label: list(m._base_manager.order_by("pk").values()) for m in models}
del tables["sessions.Session"]
print(json.dumps({
    name: [len(rows), hashlib.sha256(json.dumps(rows, sort_keys=True, default=plain).encode()).hexdigest()]
    for name, rows in tables.items()
}))
"""
A_TERM = """
from django.utils import timezone
from analytics import datasets
from grading import demo
demo.set_up(timezone.now())
print(datasets.store(bytes(range(256)) * 10_000, timezone.now()))
"""


def new_site(tmp_path, name, database_url=None):
    (tmp_path / name).mkdir()
    return Site(tmp_path / name, database_url)


def refusal(site, *args):
    done = site.command(*args, check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


def test_a_term_goes_from_sqlite_to_postgresql_and_back_unchanged(tmp_path):
    first, last = new_site(tmp_path, "first", ""), new_site(tmp_path, "last", "")
    second = new_site(tmp_path, "second", programs.shared_postgresql().new_database())
    first.command("create_course", "other")
    upload = first.script(A_TERM)
    first.command("backup", file := tmp_path / "site.backup")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    second.command("restore", file)
    piped = subprocess.run(second.command_line("backup", "-"), env=second.env, capture_output=True, check=True).stdout
    subprocess.run(last.command_line("restore", "-"), env=last.env, input=piped, check=True)
    assert first.script(EVERYTHING) == second.script(EVERYTHING) == last.script(EVERYTHING)
    assert len({site.command("export_grades", "judging-models").stdout for site in (first, second, last)}) == 1
    assert second.script(f"from analytics import datasets; print(len(datasets.read({upload!r})))") == "2560000"
    for site in (second, last):
        site.enroll("judging-models")


def test_a_backup_during_writes_is_of_one_moment_and_holds_nobody_up(site, tmp_path):
    with Class(site).writing() as students:
        least = [writer.rounds for writer in students.writers]
        site.command("backup", file := tmp_path / "site.backup")
    (copy := new_site(tmp_path, "copy")).command("restore", file)
    for rounds, (note, runs, submissions) in zip(least, students.stored(copy), strict=True):
        assert rounds <= len(submissions) <= len(runs) <= int(note) + 1 <= len(submissions) + 1
    assert [writer.retries for writer in students.writers] == [0] * 4


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("small"))
    site.enroll(site.course())
    site.command("backup", site.directory / "site.backup")
    return site


def test_a_site_with_data_is_replaced_only_when_told(small, tmp_path):
    (site := Site(tmp_path)).command("create_course", "mine")
    assert "--overwrite" in refusal(site, "restore", small.directory / "site.backup")
    site.command("export_grades", "mine")
    site.command("restore", small.directory / "site.backup", "--overwrite")
    assert "no course 'mine'" in refusal(site, "export_grades", "mine")


def from_the_future(data):
    migrations, batches = stream.read(io.BytesIO(data))
    stream.write(file := io.BytesIO(), [*migrations, ("labs", "9999_later")], batches)
    return file.getvalue()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data[:-4], "cut short"),
        (lambda data: gzip.compress(gzip.decompress(data)[:-1]), "cut short"),
        (lambda data: data[:-6] + b"\xff" + data[-5:], "damaged"),
        (lambda data: b"name,score\n", "not a backup"),
        (lambda data: gzip.compress(msgpack.packb({"a": 1})), "not a backup"),
        (from_the_future, "later release"),
    ],
    ids=["cut", "unfinished", "changed", "text", "other", "later"],
)
def test_a_bad_backup_changes_nothing(small, tmp_path, damage, words):
    (file := tmp_path / "bad").write_bytes(damage((small.directory / "site.backup").read_bytes()))
    before = small.script(EVERYTHING)
    assert words in refusal(small, "restore", file, "--overwrite")
    assert small.script(EVERYTHING) == before


def test_a_backup_of_older_tables_is_migrated_as_it_is_restored(tmp_path):
    old, new, file = new_site(tmp_path, "old"), new_site(tmp_path, "new"), tmp_path / "old.backup"
    old.enroll(course := old.course())
    old.command("migrate", "grading", "zero")
    old.script(f"from courseware.backups.saving import back_up; print(back_up(open({str(file)!r}, 'wb')))")
    new.command("restore", file)
    assert new.script("from grading.models import *; print(Grade.objects.count(), Enrollment.objects.count())") == "0 1"
    assert "student-" in new.command("export_grades", course).stdout


def test_a_backup_never_replaces_another_kind_of_file(small, tmp_path):
    (file := tmp_path / "thesis.txt").write_text("Years of work")
    assert "left alone" in refusal(small, "backup", file)
    small.command("backup", small.directory / "site.backup")
