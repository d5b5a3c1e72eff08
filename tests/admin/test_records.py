"""Hint ladders, attempts, submissions and the audit log can be read, and nothing more."""

import pytest

from courseware.models import AuditEntry, Enrollment
from grading.models import Submission
from labs.models import Attempt, HintLadder
from tests.admin.desk import text, url
from tests.busy import everything_stored, work_through
from tests.files import CHEAPEST_LINE, FIRST_LAB

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize("model", [HintLadder, Attempt, Submission, AuditEntry])
def test_not_even_a_site_administrator_changes_a_record(root, student, model):
    work_through(student)
    row, before = model.objects.first(), everything_stored()
    assert list(root.open(row).values) == ["csrfmiddlewaretoken"]
    for address in (url(model, "add"), url(row), url(row, "delete")):
        assert root.client.post(address, {"post": "yes"}).status_code == 403
    root.client.post(url(model), {"action": "delete_selected", "_selected_action": [row.pk], "post": "yes"})
    assert everything_stored() == before


def test_a_ladder_shows_its_rungs_and_counts_students_but_not_staff(desk, student, instructor):
    work_through(student)
    work_through(instructor)
    page = " ".join(desk.open(HintLadder.objects.get()).text.split())
    assert "Which of the two mistakes is dearer?</td> <td>Free</td> <td>1</td>" in page
    assert "lowest score.</td> <td>Free</td> <td>0</td>" in page


def test_ladders_can_be_narrowed_to_the_live_version(desk, room):
    room.publish(FIRST_LAB.read_text() + "\nMore words.\n")
    assert [ladder.version.number for ladder in desk.listed(HintLadder, published="live")] == [2]
    assert [ladder.version.number for ladder in desk.listed(HintLadder, published="earlier")] == [1]


def test_an_attempt_shows_answers_runs_and_hints_in_the_labs_words(desk, student):
    work_through(student)
    page = desk.open(Attempt.objects.get()).text
    assert "A miss costs more than a needless opening" in page
    assert "Open at or above: 0.5" in page
    assert "Which of the two mistakes is dearer?" in page
    assert "lowest score" not in page


def test_an_untouched_attempt_at_the_shipped_lab_can_be_read(desk, room, student):
    room.publish(CHEAPEST_LINE.read_text())
    student.attempt()
    assert "No answers." in desk.open(Attempt.objects.get()).text


def test_what_people_typed_is_escaped(desk, student):
    work_through(student, takeaway=MARKUP)
    student.save(precision=MARKUP)
    desk.open(student.seat).save(name=MARKUP)
    pages = [url(Attempt.objects.get()), url(Submission.objects.get()), url(AuditEntry.objects.first()), "/admin/"]
    for page in [*pages, *map(url, [Attempt, Submission, AuditEntry, Enrollment])]:
        response = desk.client.get(page)
        assert MARKUP in text(response), page
        assert MARKUP.encode() not in response.content, page


@pytest.mark.parametrize("model", [Attempt, Submission])
def test_a_trial_by_staff_is_marked(desk, student, instructor, model):
    work_through(student)
    work_through(instructor)
    page = text(desk.get(model))
    assert "Instructor (instructor) · staff trial" in page
    assert "Student (student)</a>" in page


def test_a_submission_shows_its_own_score_and_answers_and_leads_to_its_review(desk, student):
    work_through(student, takeaway="First thoughts")
    student.run("line", {"t": 0.4})
    student.save(takeaway="Second thoughts")
    student.submit()
    first, second = (desk.open(row).text for row in Submission.objects.order_by("number"))
    assert all(words in first for words in ("1 (replaced)", "1 out of 4", "First thoughts"))
    assert all(words in second for words in ("2 (latest)", "3 out of 4", "Second thoughts"))
    assert f'href="/courses/ml/submissions/{Submission.objects.get(number=1).pk}/"' in first


def test_every_column_can_order_its_list(root, student, instructor):
    work_through(student)
    for section in root.client.get("/admin/").context["app_list"]:
        for page in section["models"]:
            every_column = ".".join(map(str, range(10)))
            assert root.client.get(page["admin_url"], {"o": every_column}).context["cl"]
