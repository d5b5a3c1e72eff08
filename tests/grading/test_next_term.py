import io
import json
import zipfile
from decimal import Decimal

import pytest
from django.core.management import call_command
from django.utils import timezone

from courseware.models import Course, Role
from courseware.refusals import Invalid, Refusal
from grading.bundles import archives
from grading.bundles.gathering import bundle_of
from labs.locks import lock_lab
from labs.models import Schedule
from labs.schedules import set_dates, set_grading
from tests.admin.desk import Desk, text
from tests.busy import everything_stored
from tests.classroom import AtLab, Classroom
from tests.files import png
from tests.grading.term import at, errand
from tests.labs.authoring.author import Author, upload
from tests.labs.authoring.test_datasets import SOURCE, add, bind


@pytest.fixture
def course(room, instructor, past_gate, ta):
    """One of everything."""
    room.course.time_zone, now = "America/New_York", timezone.now()
    room.course.save()
    lab, author = room.publish(SOURCE, "own"), Author(instructor.seat, "own")
    (desk := Desk(instructor.seat.user)).open(dataset := add(desk)).save(hidden=["patient"])
    bind(author, "t", dataset, brings_rest="on", **{"column-label": "ill=Yes"}).confirm()
    author.do("image", file=upload("a.png", png()))
    author.publish(SOURCE + "\n![A](a.png)\n")
    author.save("A draft with faults.")
    section = room.course.sections.create(name="Tuesday")
    set_dates(actor=None, lab=lab, due_at=at("2027-02-25 04:59Z"), now=now)
    set_dates(actor=None, lab=lab, section=section, opens_at=at("2027-02-01 14:00Z"), now=now)
    set_grading(actor=None, lab=lab, settings={"worth": Decimal("12.5"), "late_penalty": 10}, now=now)
    lock_lab(actor=None, lab=lab, now=now)
    lab.rubric.create(block="n", words="Shows the sum", points=1)
    return room.course


def exported(course):
    return archives.zipped(bundle_of(course))


def changed(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in change(files).items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_copy_has_the_content_and_instructors_and_its_dates_keep_their_hour(course, instructor):
    page = errand(instructor.client, "/admin/courseware/course/copy/ml/", title="Autumn", slug="autumn", days=182)
    assert "This is the copy" in text(page)
    copy = Course.objects.get(slug="autumn")
    assert list(copy.seats.values_list("user", "role")) == [(instructor.seat.user_id, Role.INSTRUCTOR)]
    due = Schedule.objects.get(lab__course=copy, section=None).due_at
    assert copy.local_time(due) == "Wed 25 Aug, 23:59 EDT"
    lab = copy.labs.get(slug="own")
    assert (lab.version.digest, lab.worth, lab.rubric.count()) == (course.labs.get(slug="own").version.digest, 12.5, 1)
    assert (lab.locks.count(), copy.labs.first().attempts.count(), copy.drafts.count()) == (0, 0, 1)


def test_an_archive_holds_no_person_and_comes_back_the_same_on_another_site(course, site, tmp_path):
    call_command("export_course", "ml", first := tmp_path / "ml.zip", stdout=io.StringIO())
    with zipfile.ZipFile(first) as archive:
        assert not any(
            b"Instructor" in archive.read(name) or b"Student" in archive.read(name) for name in archive.namelist()
        )
    site.command("import_course", "imported", first)
    site.command("export_course", "imported", second := tmp_path / "again.zip")
    assert second.read_bytes() == first.read_bytes()


def test_an_instructor_imports_into_their_course_once(course):
    other = Classroom("other")
    seat = other.seat("colleague", Role.INSTRUCTOR)
    data = changed(exported(course), lambda files: {f"unzipped/{name}": data for name, data in files.items()})

    def imported():
        client = Desk(seat.user).client
        return text(errand(client, "/admin/courseware/course/import/other/", file=upload("a.zip", data), days=364))

    assert "is imported" in imported()
    assert 'alt="A"' in text(AtLab(seat, other.course.labs.get(slug="own")).page())
    assert "Nothing was imported" in imported()


def manifest(**changes):
    return lambda files: files | {"course.json": json.dumps(json.loads(files["course.json"]) | changes)}


def tables(content):
    return lambda files: {name: content if name.startswith("tables/") else data for name, data in files.items()}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda files: {}, "no course.json"),
        (lambda files: {name: data for name, data in files.items() if name != "labs/own.md"}, "lacks labs/own.md"),
        (lambda files: files | {"labs/own.md": SOURCE.replace("key:", "kee:")}, r"labs/own.md:\d+: Unknown key"),
        (lambda files: files | {"course.json": "[" * 100_000}, "In course.json"),
        (manifest(format=2), "later release"),
        (manifest(time_zone="Mars"), "not a time zone"),
        (manifest(drafts=[{"slug": "../../x"}]), "drafts.0.slug"),
        (manifest(sections=[]), "not a section"),
        (tables('{"columns": {"a": [1, 2], "b": [1]}, "hidden": []}'), "differ in length"),
        (tables('{"columns": {"a": [1, "x"]}, "hidden": []}'), "columns.a"),
    ],
)
def test_a_bad_archive_is_refused_and_makes_no_course(course, tmp_path, change, words):
    (file := tmp_path / "a.zip").write_bytes(changed(exported(course), change))
    before = everything_stored()
    with pytest.raises(Refusal, match=words):
        call_command("import_course", "new", file)
    assert everything_stored() == before


def test_a_cut_archive_is_refused(course):
    with pytest.raises(Invalid, match="not a whole zip"):
        archives.unzipped(exported(course)[:-40])
