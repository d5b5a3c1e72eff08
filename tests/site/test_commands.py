import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.files import CHEAPEST_LINE, FIRST_LAB
from tests.live import Site
from tests.programs import free_port


@pytest.fixture
def fresh(tmp_path):
    return Site(tmp_path)


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    """A site with a course and a student, and no server."""
    site = Site(tmp_path_factory.mktemp("commands"))
    site.command("create_course", "ml")
    site.command("enroll", "ml", "ada")
    return site


def failure(site, *args):
    done = site.command(*args, check=False)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["enroll", "ml", "ada"], "There is no course 'ml'. Make it with create_course."),
        (["load_lab", "ml", FIRST_LAB], "There is no course 'ml'"),
        (["export_grades", "ml"], "There is no course 'ml'"),
        (["token", "ada"], "There is no account 'ada'. Make it with enroll."),
        (["changepassword", "ada"], "user 'ada' does not exist"),
    ],
    ids=lambda value: value[0],
)
def test_a_command_that_comes_too_early_says_what_is_missing(fresh, args, cause):
    assert cause in failure(fresh, *args)


def test_commands_that_start_together_on_no_data_all_succeed(fresh):
    commands = [
        ["create_course", "one", "--timezone", "America/New_York"],
        ["create_course", "two", "--title", "Judging models"],
        ["createsuperuser", "--noinput", "--username", "root", "--email", "root@example.org"],
    ]
    with ThreadPoolExecutor(len(commands)) as pool:
        list(pool.map(lambda args: fresh.command(*args), commands))
    assert fresh.command("export_grades", "two").stdout == "name,login,student_id,email\n"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["create_course", "ml"], "already exists"),
        (["create_course", "two words"], "Use letters, digits"),
        (["create_course", "new", "--timezone", "Mars/Olympus"], "'Mars/Olympus' is not a time zone"),
        (["enroll", "ml", "two words"], "may contain only letters"),
        (["enroll", "ml", "\udcff"], "can't encode"),
        (["enroll", "ml", "bo", "--role", "dean"], "invalid choice: 'dean'"),
        (["createsuperuser", "--noinput", "--username", "ADA", "--email", "a@example.org"], "That login is taken"),
        (["createsuperuser"], "Run this in a terminal"),
        (["changepassword", "ada"], "its input ended"),
        (["load_lab", "ml", "missing.md"], "missing.md: No such file"),
        (["check_lab", FIRST_LAB.parent / "rosters"], "holds no lab"),
        (["serve", "--port", "99999"], "Cannot listen"),
    ],
    ids=lambda value: value[0],
)
def test_a_failing_command_prints_its_cause(stocked, args, cause):
    assert cause in failure(stocked, *args)


def test_a_broken_lab_is_reported_by_file_and_line_and_is_not_published(stocked, tmp_path):
    broken = tmp_path / "broken.md"
    broken.write_text("---\ntitle: Broken\n---\n\n```numbr\nid: one\n```\n")
    assert failure(stocked, "load_lab", "ml", broken).startswith(f"{broken}:5: Unknown block type `numbr`")
    assert failure(stocked, "check_lab", FIRST_LAB, broken).startswith(f"{broken}:5: ")
    assert "broken" not in stocked.command("export_grades", "ml").stdout


def test_an_operator_can_reset_a_password(stocked):
    stocked.command("changepassword", "ada", typed="a new long phrase\n" * 2)
    check = "from courseware.models import User; print(User.objects.get().check_password('a new long phrase'))"
    assert stocked.script(check) == "True"


def test_loading_a_lab_again_changes_nothing(stocked):
    assert stocked.command("load_lab", "ml", FIRST_LAB).stdout.startswith("Published Ten parcels, version 1")
    assert stocked.command("load_lab", "ml", FIRST_LAB).stdout.startswith("Nothing changed")


def test_checking_a_lab_needs_no_database(fresh):
    fresh.env["DATABASE_URL"] = f"postgresql://nobody@127.0.0.1:{free_port()}/none"
    assert fresh.command("check_lab", FIRST_LAB, CHEAPEST_LINE).stdout.splitlines() == [
        f"{FIRST_LAB}: ok. Ten parcels, out of 4.",
        f"{CHEAPEST_LINE}: ok. The cheapest line, out of 10, in 30 variants.",
    ]


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_a_port_in_use_is_named(stocked, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1 port {port}" in failure(stocked, command, "--port", port)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "nonsense"),
        ("DATABASE_URL", "postgresql://user:hunter2@127.0.0.1:port/name"),
        ("BASERATE_URL", "labs.example.edu"),
        ("BASERATE_URL", "https://[labs"),
        ("BASERATE_DATA_DIR", str(FIRST_LAB / "under-a-file")),
    ],
)
def test_a_bad_variable_is_named(fresh, name, value):
    fresh.env[name] = value
    message = failure(fresh, "create_course", "ml")
    assert message.startswith(name)
    assert "hunter2" not in message


def test_an_unreachable_database_is_reported(fresh):
    fresh.env["DATABASE_URL"] = f"postgresql://nobody@127.0.0.1:{free_port()}/none"
    assert "Connection refused" in failure(fresh, "serve", "--port", fresh.port)
