import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.utils import timezone

from courseware.models import Enrollment, Role
from courseware.refusals import Invalid
from courseware.rosters import importing, reading
from tests.admin.desk import Form, text
from tests.busy import everything_stored
from tests.classroom import signed_in
from tests.files import ROSTERS

EXPECTED = json.loads((ROSTERS / "expected.json").read_text())
URL = "/admin/courseware/enrollment/roster/"


def imported(room, data, **options):
    roster = reading.roster_in(reading.table_of(data.encode() if isinstance(data, str) else data))
    return importing.import_roster(actor=None, course=room.course, roster=roster, now=timezone.now(), **options)


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_each_platforms_file_yields_its_people_and_a_second_import_changes_nothing(room, name):
    def run(*options):
        call_command("import_roster", "ml", ROSTERS / name, "--json", *options, stdout=(out := io.StringIO()))
        return json.loads(out.getvalue())

    found, described = run("--dry-run"), EXPECTED["files"][name]
    keys = {"student_id": "student_id", "login": "username", "email": "email", "lms_id": "canvas_id"}
    for person, wanted in zip(found["people"], EXPECTED["people"], strict=True):
        assert person["name"] == f"{wanted['given']} {wanted['family']}"
        for ours, theirs in keys.items():
            assert person[ours] == (wanted[theirs].lower() if theirs in described["identifiers"] else None)
    under_header = [
        int(row) for row, why in described["skip_rows"].items() if int(row) > described["header_row"] and why != "blank"
    ]
    assert ([row["row"] for row in found["skipped"]], Enrollment.objects.count()) == (under_header, 0)
    assert run()["added"] == 8
    before = everything_stored()
    assert (run()["unchanged"], everything_stored()) == (8, before)


def test_every_platforms_file_in_turn_finds_the_same_eight_seats(room):
    for name in ["canvas.csv", "moodle-participants.csv", *EXPECTED["files"]]:
        imported(room, (ROSTERS / name).read_bytes())
    assert sorted(room.course.seats.values_list("student_id", "login", "email")) == sorted(
        (person["student_id"], person["username"], person["email_normalized"]) for person in EXPECTED["people"]
    )


def test_canvas_imports_with_or_without_its_posting_row(room):
    lines = (ROSTERS / "canvas.csv").read_text().splitlines()
    assert len(imported(room, "\n".join([lines[0], *lines[2:]])).added) == 8


def test_an_apostrophe_and_a_suffix_stay_as_they_are(room, ta):
    imported(room, (ROSTERS / "registrar.xlsx").read_bytes())
    found = ta.client.get("/courses/ml/gradebook/", {"q": "O'Brien"})
    [(student, _, _)] = found.context["rows"]
    assert "Siobhán O'Brien" in text(ta.client.get(f"{ta.page_url}students/{student.seat_id}/"))
    file = ta.client.get("/courses/ml/gradebook/grades.csv").content.decode()
    assert ("Siobhán O'Brien," in file, '"Marcus Whitfield, Jr.",' in file) == (True, True)


def test_nobody_is_dropped_erased_or_demoted_unasked(room):
    room.seat("grace", Role.INSTRUCTOR)
    imported(room, "Name,Student ID,Email\nAda A,007,ada@example.edu\nBo B,008,\n")
    later = "Name,Student ID,Email,Login\nAda Z,7,,\nGrace,,,grace\n"
    plan = imported(room, later)
    assert [change.details for change in plan.changed] == [{"name": ("Ada A", "Ada Z")}]
    assert ([seat.name for seat in plan.missing], plan.skipped) == (["Bo B"], [(3, "Grace is on the staff.")])
    assert not room.course.seats.filter(dropped=True).exists()
    imported(room, later, drop_missing=True)
    assert [seat.name for seat in room.course.seats.filter(dropped=True)] == ["Bo B"]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("Cy,9,cy at example", 'Row 3, column "Email"'),
        ("Cy,1.23E+08,", "rounded the ID"),
        ("Di,3,di@example.edu", "Rows 2 and 3 are the same person"),
        ("Cy,1,bo@example.edu", "Row 3 matches more than one seat"),
    ],
)
def test_a_bad_row_stops_the_whole_import_by_name(room, rows, words):
    imported(room, "Name,ID,Email\nAda,1,ada@example.edu\nBo,2,bo@example.edu\n")
    with pytest.raises(Invalid, match=words):
        imported(room, f"Name,ID,Email\nNew,3,\n{rows}\n")
    assert room.course.seats.count() == 2


def test_admin_previews_lets_columns_be_mapped_and_applies_only_what_it_showed(room):
    client = signed_in(room.seat("grace", Role.INSTRUCTOR).user)
    file = SimpleUploadedFile("class.csv", "Etunimi;Sukunimi;Tunnus\nAino;Mäki;amaki\n".encode("cp1252"))
    form = Form(client, client.post(URL, {"course": room.course.pk, "file": file}))
    assert "No column looks like a name" in form.text
    form = form.save(given=0, family=1, login=2)
    stamp = form.response.context["plan"].stamp
    assert ("Aino Mäki" in form.text, room.course.seats.count()) == (True, 1)
    assert "not what the preview showed" in form.save(apply=stamp, login="").text
    form.save(apply=stamp)
    assert room.course.seats.get(login="amaki").user is None


def test_an_id_that_came_back_as_a_decimal_is_the_same_id(room):
    imported(room, "Name,Student ID\nAda,4101\n")
    assert len(imported(room, "Name,Student ID\nAda,4101.0\n").unchanged) == 1
