import csv
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from openpyxl import load_workbook

from courseware.models import AuditEntry
from courseware.rosters import importing, reading
from grading import marking
from grading.exports import LAYOUTS
from grading.models import Ruling
from tests.files import ROSTERS
from tests.grading.term import exported, hand_in, quiz

TITLE = "Lab 2: ROC, AUC"


@pytest.fixture
def lab(room):
    return room.publish(quiz(worth=10, essay=5, title=f'"{TITLE}"'), "roc")


@pytest.fixture
def five(room, lab):
    """A score, a zero, no work, a written answer and an excusal."""
    names = ["ada", "bo", "cy", "di", "ed"]
    ada, bo, _, di, ed = seats = [room.seat(name, student_id=f"00{n}") for n, name in enumerate(names)]
    for seat, answers in ((ada, {"b": "2"}), (bo, {"b": "0"}), (di, {"essay": "Because."})):
        hand_in(seat, lab, **answers)
    marking.rule(actor=None, lab=lab, seat=ed, kind=Ruling.Kind.EXCUSAL, reason="Ill", now=timezone.now())
    return seats


def test_each_platform_gets_the_file_that_it_documents(room, five):
    assert exported(room.course, layout="canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", TITLE],
        ["    Points Possible", "", "", "", "", "20"],
        ["Ada", "", "000", "ada", "", "10"],
        ["Bo", "", "001", "bo", "", "0"],
        ["Ed", "", "004", "ed", "", "EX"],
    ]
    assert exported(room.course, layout="brightspace")[:2] == [
        ["OrgDefinedId", "Username", f"{TITLE} Points Grade", "End-of-Line Indicator"],
        ["#000", "#ada", "10", "#"],
    ]
    assert exported(room.course, layout="moodle")[1:] == [
        ["", "Ada", "000", "ada", "", "10"],
        ["", "Bo", "001", "bo", "", "0"],
    ]
    assert exported(room.course, layout="blackboard")[1:] == [
        ["Ada", "", "ada", "000", "10"],
        ["Bo", "", "bo", "001", "0"],
    ]


def test_the_five_states_stay_apart_and_only_a_choice_blanks_or_zeroes(room, five):
    def cells(**asked):
        return [row[-1] for row in exported(room.course, **asked)[1:]]

    assert cells() == ["10", "0", "", "awaiting marking", "excused"]
    assert cells(layout="moodle", missing="zero") == ["10", "0", "0"]
    assert cells(layout="moodle", missing="blank") == ["10", "0", "", "", ""]
    assert exported(room.course, layout="questions")[4][5:] == ["0", "0", "awaiting marking", "0", "awaiting marking"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("language", ["en", "de"])
def test_a_large_score_is_a_plain_number_in_a_row_as_long_as_the_header(room, ta, layout, language):
    hand_in(room.seat("ada", name="=cmd|x"), room.publish(quiz(worth="1234.5", title=f'"{TITLE}"'), "roc"), b="2")
    response = ta.client.get(
        "/api/v1/courses/ml/grades/",
        {"layout": layout, "lab": "roc"},
        headers={"Accept-Language": language, "Accept": "text/csv"},
    )
    rows = list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert ("1234.5" in rows[-1], {len(row) for row in rows}) == (True, {len(rows[0])})
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_canvas_headings_avoid_what_it_drops_or_misreads(room):
    for slug, title in [("a", "Final Score (2027)"), ("b", "Same"), ("c", "Same")]:
        room.publish(quiz(title=title), slug)
    assert exported(room.course, layout="canvas", labs=["a", "b", "c"])[0][5:] == [
        "Final score [2027]",
        "Same: b",
        "Same: c",
    ]


def test_one_file_for_each_lab_loses_no_grade_that_one_file_leaves_out(room, lab, five, ta):
    hand_in(five[2], room.publish(quiz(), "other"), a="1")
    page = ta.client.get("/courses/ml/gradebook/export/?layout=moodle")
    assert (len(page.context["left_out"]), "one file for each lab" in page.content.decode()) == (5, True)
    files = zipfile.ZipFile(
        io.BytesIO(ta.client.get("/courses/ml/gradebook/grades.csv?layout=moodle&by_lab=1").content)
    )
    assert {name: len(files.read(name).splitlines()) - 1 for name in files.namelist()} == {
        "ml-roc.csv": 2,
        "ml-other.csv": 1,
    }


def test_a_workbook_has_numbers_text_and_no_formula_and_a_section_has_its_own(room, lab, ta):
    section = room.course.sections.create(name="A & B")
    hand_in(room.seat("ada", name="=1+1", student_id="007", section=section), lab, b="2")
    room.seat("bo")
    content = ta.client.get("/courses/ml/gradebook/grades.csv", {"excel": 1, "section": "A & B"}).content
    _, row = load_workbook(io.BytesIO(content)).active.iter_rows()
    assert [(cell.value, cell.data_type) for cell in row[::2]] == [("=1+1", "s"), ("007", "s"), (10, "n")]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("canvas.csv", "Sec 01,0.00,12.50,", "Sec 01,0.00,15,"),
        ("canvas-semicolon.csv", "Sec 01;0,00;12,50;", "Sec 01;0,00;15;"),
        ("moodle-grades.csv", "EDU,0.00,12.50,", "EDU,0.00,15,"),
        ("brightspace.csv", "EDU,0,12.5,", "EDU,0,15,"),
        ("blackboard.xls", '"0.00"\t"12.50"', '"0.00"\t"15"'),
    ],
)
def test_filling_in_a_platforms_file_changes_only_the_cells_that_have_a_grade(room, lab, ta, name, before, after):
    hand_in(room.seat("sobrien", student_id="00004217"), lab, a="1", b="2")
    room.seat("zmuller", student_id="20270005")
    room.seat("elsewhere")
    data, url = (ROSTERS / name).read_bytes(), "/courses/ml/gradebook/fill/"
    page = ta.client.post(url, {"file": SimpleUploadedFile(name, data)}).context
    assert (len(page["filled"].strangers), page["filled"].absent) == (6, ["Elsewhere"])
    body = {"ticket": page["ticket"], f"lab-{lab.pk}": dict(page["chosen"])[lab], "download": ""}
    filled, encoding = ta.client.post(url, body).content, "utf-16" if name.endswith("xls") else "utf-8"
    assert before in data.decode(encoding)
    # Moodle quotes cells that need no quotes.
    assert filled.decode(encoding).replace('"', "") == data.decode(encoding).replace(before, after).replace('"', "")
    assert AuditEntry.objects.filter(action="exported grades").count() == 1


def test_a_canvas_roster_comes_back_with_canvass_own_ids(room, lab):
    roster = reading.roster_in(reading.table_of((ROSTERS / "canvas.csv").read_bytes()))
    importing.import_roster(actor=None, course=room.course, roster=roster, now=timezone.now())
    row = ["O'Brien, Siobhán", "48105", "00004217", "sobrien", "ML 101 Sec 01", "0"]
    assert row in exported(room.course, layout="canvas", labs=["roc"], missing="zero")
