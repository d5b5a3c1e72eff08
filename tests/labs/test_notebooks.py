import gzip
import json
import re
import zipfile
from functools import partial
from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from courseware.models import Course, Role
from courseware.refusals import Refusal
from grading import regrading
from grading.bundles import archives, installing
from grading.grades import current_grade
from labs.format.check import checked
from labs.format.sources import Sources
from labs.notebooks import states
from labs.notebooks.adding import with_notebook
from labs.notebooks.exports import Export, notebook_from
from labs.problems import BrokenLab
from labs.scoring import score
from labs.versions import publish
from labs.work import Work
from tests.classroom import AtLab, refusal, signed_in
from tests.files import lab_text, zipped

PAGE = "<title>A &amp; B</title><marimo-code hidden>get(%22https%3A%2F%2Fdata.example.org%2Fa.csv%22)</marimo-code>"
FILES = {"index.html": PAGE, "assets/a b.js": "let a = 1;" * 500}
SOURCES = Sources(attachments={"n.zip": notebook_from(zipped(FILES))})
NOTEBOOK = "```notebook\nfile: n.zip\n```\n"


def answer(id="q", path="quiz.1", more="key: SECRET"):
    return f"\n```answer\nid: {id}\nprompt: Well?\npath: {path}\npoints: 1\n{more}\n```\n"


def published(room, body):
    source = lab_text(body)
    return publish(actor=None, course=room.course, slug="n", source=source, sources=SOURCES, now=timezone.now())[0]


@pytest.fixture
def lab(room):
    return published(room, NOTEBOOK + answer() + answer("why", "decision", ""))


def address_of(person, **headers):
    page = person.client.get(person.page_url, headers={"Host": "localhost:8000", **headers})
    return urlsplit(json.loads(re.search(r'id="state"[^>]*>(.*?)</script>', page.content.decode())[1])["notebook"])


def fetch(address, name="", **headers):
    return Client().get(address.path + name, headers={"Host": address.netloc, **headers})


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("b", ["b", " B ", ["b"]], ["a", "", None, ["b", "a"], {"b": "b"}, True]),
        ("[a, c]", [["c", "a"]], ["a", ["a"], ["a", "a"], ["a", "b", "c"]]),
        ("0.25\ntolerance: 0.01", [0.26, "1/4", "25%", "0,25"], [0.27, "x", True, 1e300]),
        ("0", [0, 0.0, "0"], [False, None, ""]),
        ("false", [False, "False"], [True, 0, None]),
    ],
)
def test_a_key_takes_its_answer_however_the_notebook_writes_it(key, right, wrong):
    lab = checked(lab_text(NOTEBOOK + answer(more=f"key: {key}")), SOURCES)
    earned = [score(Work(lab, {"notebook": {"quiz": {"1": one}, "quiz_score": "1/1"}})).total for one in right + wrong]
    assert earned == [1] * len(right) + [0] * len(wrong)


@given(st.recursive(st.integers() | st.booleans(), lambda inner: st.dictionaries(st.sampled_from("abc"), inner)))
def test_each_path_that_staff_are_shown_leads_to_its_value(state):
    shown = list(states.leaves({"top": state}))
    assert [(path, states.in_words(states.value_at({"top": state}, path))) for path, _ in shown] == shown


@pytest.mark.parametrize(
    "state",
    ["text", [], {"a": "\0"}, {"\ud800": 1}, {"a": 10**301}, {"a": "x" * 200_000}, {"a": [[[[[[[[[[1]]]]]]]]]]}],
    ids=range(7),
)
def test_a_state_that_cannot_be_stored_is_refused(student, state):
    assert refusal(student.save(notebook=state)) == (400, "invalid")
    assert student.state()["answers"] == {}


def test_a_key_stays_on_the_server_until_release_and_then_the_notebook_is_final(student, instructor):
    assert refusal(student.save(q="SECRET")) == refusal(student.run("q", "SECRET")) == (400, "invalid")
    student.save(notebook={"quiz": {"1": "a"}, "quiz_score": "2/2"})
    assert student.submit().json()["score"] is None
    assert b"SECRET" not in student.page().content + student.attempt().content
    instructor.lock(), instructor.release(), instructor.unlock()
    assert (student.state()["score"], b"SECRET" in student.page().content) == (0, True)
    assert refusal(student.save(notebook={"quiz": {"1": "SECRET"}})) == (409, "final")


def test_a_lock_hands_in_the_state_and_staff_read_it_as_text(student, instructor):
    student.save(notebook={"quiz": {"10": "<i>", "2": ["a", "b"]}, "decision": {"why": ""}})
    instructor.lock()
    submission = student.seat.attempts.get().submissions.get()
    page = instructor.client.get(f"/courses/ml/submissions/{submission.pk}/").content.decode()
    assert "<b>quiz.2:</b> a, b\n<b>quiz.10:</b> &lt;i&gt;" in page
    assert current_grade(submission.attempt).parts == {"q": "0", "why": "0"}
    for path in ("class/", f"students/{student.seat.pk}/", f"students/{student.seat.pk}/draft/"):
        assert instructor.client.get(student.page_url + path).status_code == 200
    assert instructor.client.get(f"/admin/grading/submission/{submission.pk}/change/").status_code == 200


def test_a_key_that_is_added_later_scores_earlier_work_and_a_mark_outlasts_other_changes(room, student, instructor):
    state = {"rate": 5, "decision": {"why": "Because."}}
    student.save(notebook=state), student.submit()
    attempt = student.seat.attempts.get()
    instructor.client.post(f"{student.page_url}marking/why/{attempt.submissions.get().pk}/", {"points": 1})
    student.save(notebook=state | {"other": 1}), student.submit()
    lab = published(room, NOTEBOOK + answer(path="rate", more="key: 5") + answer("why", "decision", ""))
    regrading.apply(
        progress=lambda share: None, actor=instructor.seat.user_id, version=lab.version_id, only_raises=False
    )
    assert current_grade(attempt).score == 2
    student.save(notebook=state | {"decision": {"why": "No."}}), student.submit()
    assert current_grade(attempt).parts == {"q": "1", "why": None}


def test_files_are_served_only_on_the_attempts_own_host_while_its_seat_lasts(room, student, ta):
    own, other = address_of(student), address_of(ta)
    assert re.fullmatch(r"notebook-\d+\.localhost:8000", own.netloc)
    packed = fetch(own, "assets/a%20b.js", **{"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed.content).decode() == FILES["assets/a b.js"]
    assert (packed["Content-Type"], packed.cookies) == ("text/javascript; charset=utf-8", {})
    assert fetch(own).getvalue().decode() == PAGE
    elsewhere = [own._replace(netloc=host) for host in ("localhost:8000", other.netloc)]
    forged = [own._replace(path=path) for path in (own.path[:-2] + "/", "/accounts/login/", "/static/labs/lab.js", "/")]
    assert [fetch(address).status_code for address in elsewhere + forged] == [404] * 6
    assert fetch(own, "../n.zip").status_code == fetch(own, **{"Service-Worker": "script"}).status_code == 404
    room.course.seats.update(dropped=True)
    assert fetch(own).status_code == 404


def test_a_public_site_serves_notebooks_only_from_its_second_name(room, settings):
    settings.PUBLIC_ADDRESS = urlsplit("https://labs.example.edu")
    lab = published(room, NOTEBOOK.replace("n.zip", "n.zip\nhosts: [labs.example.edu, data.example.org]"))
    student = AtLab(room.seat("ada"), lab)
    assert address_of(student).geturl() == ""
    settings.NOTEBOOK_ADDRESS = urlsplit("https://notebooks.example.org")
    address = address_of(student)
    assert address[:2] == ("https", "notebooks.example.org")
    fetching, *others = fetch(address)["Content-Security-Policy"].split("; ")
    assert ("https://data.example.org" in fetching, "labs.example.edu" in fetching) == (True, False)
    assert "frame-ancestors 'self' https://labs.example.edu" in others


def test_a_notebook_behind_a_gate_has_no_address_yet(room):
    gate = "```text\nid: first\nprompt: Well?\n```\n\n```gate\nneeds: [first]\n```\n\n"
    student = AtLab(room.seat("ada"), published(room, gate + NOTEBOOK))
    assert address_of(student).geturl() == ""
    student.run("first", "Yes.")
    assert fetch(address_of(student)).status_code == 200


@pytest.mark.parametrize("top", ["", "out/", "My lab\\out\\"])
@pytest.mark.parametrize("page", ["index.html", "Lab 3.HTML"])
def test_an_export_is_found_however_it_was_zipped(top, page):
    export = Export.of(zipped({f"{top}{page}": PAGE, f"{top}a/index.html": "", "__MACOSX/._index.html": ""}))
    assert (export.title, export.hosts, "a/index.html" in export.members) == ("A & B", ["data.example.org"], True)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"not a zip", "not a whole zip"),
        (zipped(FILES, zipfile.ZIP_STORED).replace(b"let a", b"let b", 1), "not a whole zip"),
        (zipped({"notebook.py": ""}), "no index.html"),
        (zipped({"a/index.html": "", "b/index.html": ""}), "several pages"),
        (zipped(FILES, zipfile.ZIP_BZIP2), "unusual way"),
    ],
    ids=range(5),
)
def test_a_bad_upload_names_its_cause_and_leaves_no_draft(room, data, words):
    with pytest.raises(Refusal, match=words):
        notebook_from(data)
    client = signed_in(room.seat("grace", Role.INSTRUCTOR).user)
    page = client.post("/admin/labs/lab/add/", {"course": room.course.pk, "file": SimpleUploadedFile("n.zip", data)})
    assert (words in page.content.decode(), room.course.drafts.count()) == (True, 0)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (answer(), "needs a `notebook` block above"),
        (NOTEBOOK * 2, "already taken"),
        (NOTEBOOK.replace("n.zip", "other.zip"), "no file `other.zip`"),
        (NOTEBOOK.replace("n.zip", "n.zip\nhosts: ['a.org; script-src *']"), "A host is a name"),
        ("![A picture](n.zip)", "not an image"),
    ],
)
def test_a_fault_in_a_notebook_lab_is_named(body, words):
    with pytest.raises(BrokenLab, match=words):
        checked(lab_text(body), SOURCES)


def test_a_new_export_replaces_the_file_and_keeps_the_other_settings():
    before = "Text.\n\n```notebook\nprefix: p-\nfile: a.zip\nhosts: [b.org]\n```\n\nMore.\n"
    after = "Text.\n\n```notebook\nfile: b.zip\nhosts: [a.org, b.org]\nprefix: p-\n```\n\nMore.\n"
    assert with_notebook(before, "b.zip", ["a.org"]) == after


def test_a_notebook_travels_in_a_courses_archive(room, lab):
    bundle = archives.unzipped(archives.export_course(actor=None, course=room.course, now=timezone.now()))
    course = installing.course_like(bundle, "next")
    installing.import_bundle(
        actor=None, course=course, bundle=bundle, days=0, progress=lambda share: None, now=timezone.now()
    )
    assert Course.objects.get(slug="next").labs.get().version.attachments == lab.version.attachments


@pytest.mark.parametrize("steps", ["regrade release reopen", "release regrade reopen", "release reopen regrade"])
def test_a_key_that_a_regrade_brings_cannot_be_found_by_trying(room, steps):
    lab = published(room, NOTEBOOK)
    student, instructor = AtLab(room.seat("ada"), lab), AtLab(room.seat("grace", Role.INSTRUCTOR), lab)
    student.save(notebook={"quiz": {"1": "a"}}), instructor.lock()
    keys = {"version": published(room, NOTEBOOK + answer()).version_id, "actor": instructor.seat.user_id}
    regrade = partial(regrading.apply, progress=lambda share: None, only_raises=False, **keys)
    for step in steps.split():
        {"regrade": regrade, "release": instructor.release, "reopen": instructor.unlock}[step]()
    is_saved = student.save(notebook={"quiz": {"1": "SECRET"}}).status_code == 200
    assert (is_saved, student.submit().json()["score"]) == ((True, None) if steps.endswith("regrade") else (False, 0))
