"""The roster coming in, and grades going out."""

import sys
import time
from datetime import timedelta

import pytest
from django.utils import timezone
from werkzeug import Response

from courseware.models import Enrollment, Role
from courseware.refusals import Refusal
from grading import marking
from grading.lti import client, passback, syncing
from grading.lti.models import Passback, Platform
from grading.models import Ruling
from tests.classroom import AtLab, Classroom
from tests.files import lab_text
from tests.lms import ASSISTANT, CANVAS, LEARNER

QUIZ = "```choice\nid: q\nprompt: Well?\noptions: {a: A, b: B}\nkey: a\npoints: 2\n```\n"
ESSAY = "\n```text\nid: why\nprompt: Why?\npoints: 1\n```"
PAGE = "/courses/ml/gradebook/lms/"


@pytest.fixture
def lab(room):
    return room.publish(lab_text(QUIZ + ESSAY, "show_score: submit"))


def sync(lms, instructor, drops=False):
    return syncing.sync(progress=lambda share: None, actor=instructor.seat.user_id, link=lms.link.pk, drops=drops)


def hands_in(lms, lab, subject="ada", **answers):
    lms.open(subject)
    student = AtLab(lms.seat_of(subject), lab)
    student.save(**answers or {"q": "a"}), student.submit()
    return student


def send(*, skip_waits=False):
    """As a worker would, until nothing is due within a moment. Returns each cell's state."""
    if skip_waits:
        Passback.objects.exclude(next_try=None).update(next_try=timezone.now())
    passback.notice_changes(timezone.now())
    while passback.due(timezone.now() + timedelta(seconds=2)).exists():
        passback.send_due(5), time.sleep(0.02)
    return list(map(str, Passback.objects.order_by("pk")))


def rule(student, kind, points=None):
    seen = Ruling.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    given = {"kind": Ruling.Kind(kind), "points": points, "reason": "R", "seen": seen}
    marking.rule(actor=None, lab=student.lab, seat=student.seat, now=timezone.now(), **given)


def test_a_sync_reads_every_page_matches_the_roster_and_drops_only_when_asked(lms, room, instructor):
    listed = Enrollment.objects.create(course=room.course, name="Lovelace", student_id="001")
    lms.enrol("bo", ["Learner"], email="not an address"), lms.enrol("tom", ASSISTANT), lms.enrol("cy")
    lms.enrol("gone", status="Inactive"), lms.enrol("parent", ["Mentor"])
    lms.link.members_url = f"{lms.url}/Members"
    lms.link.save()
    assert [sync(lms, instructor)["added"] for _ in range(2)] == [3, 0]
    assert [lms.seat_of(subject).role for subject in ("bo", "tom")] == ["student", "ta"]
    assert (lms.seat_of("ada"), lms.open("ada").status_code) == (listed, 302)

    del lms.people["ada"]
    assert (sync(lms, instructor)["missing"], lms.seat_of("ada").dropped) == (["Lovelace"], False)
    sync(lms, instructor, drops=True)
    assert list(room.course.seats.filter(dropped=True)) == [listed]
    lms.enrol("ada"), sync(lms, instructor)
    assert not room.course.seats.filter(dropped=True).exists()


def test_two_people_with_one_address_get_neither_its_seat_nor_its_grade(lms, room, instructor):
    seat = room.seat("bo", email="bo@example.edu")
    lms.open("ada"), lms.enrol("eve", email="bo@example.edu"), lms.enrol("bo", email="bo@example.edu")
    sync(lms, instructor)
    assert not seat.lms_members.exists()


@pytest.mark.parametrize(
    ("outages", "words"),
    [
        ([None, (500, "Oops")], "answered 500: Oops"),
        ([(200, "<html>")], "other than JSON"),
        ([(200, '{"members": [{"name": "Nobody"}]}')], "not in LTI’s form"),
        ([lambda: Response('{"members": []}', headers={"Link": '<http://localhost:1/>; rel="next"'})], "another host"),
        ([lambda: time.sleep(1) or Response("")], "did not answer"),
    ],
)
def test_a_sync_that_cannot_finish_changes_nothing(lms, room, instructor, monkeypatch, outages, words):
    lms.open("ada"), lms.enrol("bo"), lms.enrol("cy"), sync(lms, instructor)
    lms.people, lms.outages = {"new": {"user_id": "new", "roles": LEARNER}} | lms.people, list(outages)
    monkeypatch.setattr(client, "TIMEOUT", 0.5)
    with pytest.raises(Refusal, match=words):
        sync(lms, instructor, drops=True)
    assert room.course.seats.filter(role=Role.STUDENT, dropped=False).count() == 3


def test_a_grade_goes_only_once_it_is_marked_and_the_student_may_see_it(lms, room, lab, instructor):
    room.course.labs.update(show_score="release")
    student = hands_in(lms, lab, q="a", why="Because.")
    submission = student.seat.attempts.get().submissions.get()
    instructor.release()
    assert send() == ["Held back"]
    instructor.lock()
    assert (send(), Passback.objects.get().note) == (["Held back"], "Awaiting marking")
    instructor.withhold()
    instructor.client.post(f"{student.page_url}marking/why/{submission.pk}/", {"points": "0.5"})
    assert (send(), lms.scores) == (["Held back"], [])

    instructor.release()
    assert (send(), send(), len(lms.scores)) == (["Sent"], ["Sent"], 1)
    at = submission.submitted_at.isoformat(timespec="milliseconds")
    expected = {"userId": "ada", "scoreGiven": 2.5, "scoreMaximum": 3, "submission": {"submittedAt": at}}
    assert lms.scores[0].items() >= (expected | {CANVAS: {"new_submission": False, "submitted_at": at}}).items()
    instructor.withhold(), rule(student, "override", 1)
    assert (send(), len(lms.scores)) == (["Held back"], 1)


def test_changes_in_quick_succession_suit_moodle_and_an_excusal_clears_the_cell(connect, room, lab):
    (lms := connect(room.course, kind="moodle")).enrol("ada")
    student = hands_in(lms, lab)
    send(), rule(student, "override", 0), rule(student, "override", 1), send(), rule(student, "excusal"), send()
    assert [score.get("scoreGiven") for score in lms.scores] == [2, 1, None]
    assert lms.scores[0]["submission"] == lms.scores[1]["submission"]


def test_a_trial_a_dropped_student_and_a_lab_that_does_not_count_send_nothing(lms, room, lab):
    lms.enrol("tom", ASSISTANT), hands_in(lms, lab, "tom"), hands_in(lms, lab)
    room.course.labs.update(counts="none")
    assert send() == ["No grade yet", "Held back"]
    room.course.labs.update(counts="score"), room.course.seats.update(dropped=True)
    assert (send(), lms.scores) == (["No grade yet", "Held back"], [])


@pytest.mark.parametrize("outage", [(503, ""), (429, ""), (403, "403 Forbidden (Rate Limit Exceeded)")])
def test_a_passing_fault_is_shown_and_tried_again_with_the_latest_grade(lms, lab, ta, outage):
    student, lms.outages = hands_in(lms, lab), [outage]
    assert send() == ["Waiting"]
    assert f"answered {outage[0]}" in ta.client.get(PAGE).content.decode()
    rule(student, "override", 3)
    assert (send(skip_waits=True), [score["scoreGiven"] for score in lms.scores]) == (["Sent"], [3])


def test_one_students_fault_does_not_hold_up_the_rest_for_good(lms, lab):
    lms.enrol("bo"), hands_in(lms, lab), hands_in(lms, lab, "bo")
    lms.outages = [(500, "")]
    send()
    assert passback.due(timezone.now() + timedelta(days=1)).order_by("next_try")[0].member.subject == "bo"


def test_a_refusal_is_shown_as_text_to_that_students_staff_who_can_send_it_again(lms, room, lab, ta):
    hands_in(lms, lab)
    lms.outages = [(422, "<b>Unpublished</b> assignment")]
    assert (send(), send(skip_waits=True)) == (["Refused"], ["Refused"])
    assert b"422: &lt;b&gt;Unpublished" in ta.client.get(PAGE).content
    assert b"Your LMS: 1 not sent" in ta.client.get("/courses/ml/gradebook/").content
    ta.seat.assists.add(room.course.sections.create(name="B"))
    ta.client.post(PAGE, {"again": ""})
    assert (b"Ada" in ta.client.get(PAGE).content, send()) == (False, ["Refused"])
    ta.seat.assists.clear(), ta.client.post(PAGE, {"again": ""})
    assert (send(), lms.grade_of("ada")) == (["Sent"], 2)


def test_each_registration_has_its_own_token_which_is_kept_until_it_is_refused(lms, connect, lab):
    other_room = Classroom("other")
    (other := connect(other_room.course)).enrol("bo")
    other.audience = "https://auth.example.edu/token"
    student, _ = hands_in(lms, lab), hands_in(other, other_room.publish(lab.version.source), "bo")
    assert (send(), "No token" in Passback.objects.order_by("pk")[1].note) == (["Sent", "Waiting"], True)
    Platform.objects.filter(pk=other.platform.pk).update(audience=other.audience)
    rule(student, "override", 1)
    assert (send(skip_waits=True), other.grade_of("bo"), len(lms.grants)) == (["Sent", "Sent"], 2, 1)
    lms.outages = [(401, "")]
    rule(student, "override", 0)
    assert (send()[0], lms.grade_of("ada"), len(lms.grants)) == ("Sent", 0, 2)


def test_a_grade_whose_sender_died_is_sent_when_its_lease_ends(lms, lab, monkeypatch):
    hands_in(lms, lab)
    with monkeypatch.context() as patch:
        patch.setattr(client.Client, "call", lambda *args, **options: sys.exit())
        with pytest.raises(SystemExit):
            send()
    assert (send(), send(skip_waits=True), lms.grade_of("ada")) == (["Waiting"], ["Sent"], 2)


def test_a_student_who_changes_section_comes_back_and_an_assistant_who_left_is_dropped(lms, room, instructor):
    lms.enrol("tom", ASSISTANT), lms.open("ada"), sync(lms, instructor)
    people, lms.people, ada, tom = lms.people, {}, lms.seat_of("ada"), lms.seat_of("tom")
    sync(lms, instructor, drops=True)
    assert set(room.course.seats.filter(dropped=True)) == {ada, tom}
    second = {"deployment": "1:a", "context": "section-2", "members_url": f"{lms.url}/Members"}
    lms.people, lms.link = {"ada": people["ada"]}, room.course.lms_links.create(platform=lms.platform, **second)
    sync(lms, instructor)
    assert (lms.seat_of("ada"), room.course.seats.get(dropped=True)) == (ada, tom)


def test_a_sync_forgets_the_column_of_a_deleted_assignment(lms, lab, instructor):
    hands_in(lms, lab)
    lms.outages, lms.links = [(404, "")], {"again": {"lineItem": {"resourceId": lab.slug}}}
    send(), sync(lms, instructor)
    assert (send(), lms.scores[0]["lab"]) == (["Sent"], "again")


def test_an_instructor_moves_a_match_and_the_grade_follows_but_the_account_does_not(lms, room, lab, instructor, ta):
    joined = AtLab(room.seat("joined"), lab)
    joined.save(q="a"), joined.submit(), lms.open("ada")
    asked = {"rematch": "", "member": lms.link.members.get().pk, "seat": joined.seat.pk}
    assert b"Change the match" in instructor.client.get(f"{PAGE}?matches").content
    assert [one.client.post(PAGE, asked).status_code for one in (ta, instructor, instructor)] == [403, 302, 409]
    assert (send(), lms.grade_of("ada"), lms.open("ada")["Location"]) == (["Sent"], 2, "/lti/connect/")
    instructor.client.post(PAGE, asked | {"seat": ""})
    assert not lms.link.members.exists()
