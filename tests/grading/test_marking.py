from decimal import Decimal

import pytest
from django.utils import timezone

from courseware.models import Role
from courseware.refusals import Conflict, Invalid
from grading.models import Grade, Ruling
from labs.schedules import set_grading
from tests.classroom import AtLab, signed_in
from tests.grading.term import exported, grade, hand_in, mark, quiz


@pytest.fixture
def lab(room):
    return room.publish(quiz(essay=10))


def opened(marker):
    return marker.client.get(marker.page_url + "marking/essay/", follow=True)


def test_two_markers_get_different_answers_and_never_overwrite_each_other(room, lab, ta, instructor):
    for name in ("ada", "bo"):
        hand_in(room.seat(name), lab, essay=f"By {name}.")
    first, second = opened(ta), opened(instructor)
    assert [page.context["who"] for page in (first, second)] == ["Ada", "Bo"]
    url = first.request["PATH_INFO"]
    instructor.client.post(url, {"points": "7", "seen": ""})
    refused = ta.client.post(url, {"points": "3", "comment": "Mine.", "seen": ""})
    assert "Somebody else gave it 7" in refused.context["fault"]
    assert (exported(room.course)[1][-1], refused.context["form"]["comment"].value()) == ("7", "Mine.")
    ta.client.post(url, {"points": "3", "seen": refused.context["seen"]})
    assert exported(room.course)[1][-1] == "3"


def test_a_resubmission_keeps_the_mark_of_an_unchanged_answer_and_queues_a_changed_one(room, lab):
    mark(hand_in(ada := room.seat("ada"), lab, essay="Because."), "essay", "4")
    hand_in(ada, lab, a="1", essay=" Because.\n")
    assert grade(ada, lab) == "9 of 20"
    hand_in(ada, lab, essay="For another reason.")
    assert grade(ada, lab) == "Awaiting marking"


def test_a_mark_that_crosses_with_a_resubmission_lands_only_on_the_same_answer(room, lab):
    ada, bo = room.seat("ada"), room.seat("bo")
    read = [hand_in(seat, lab, essay="First.") for seat in (ada, bo)]
    hand_in(ada, lab, a="1")
    hand_in(bo, lab, essay="Second.")
    for submission in read:
        mark(submission, "essay", "4")
    assert (grade(ada, lab), grade(bo, lab)) == ("9 of 20", "Awaiting marking")


def test_a_mark_is_checked_and_an_override_needs_a_reason(room, lab):
    submission = hand_in(room.seat("ada"), lab, essay="Because.")
    for block, points, words in [
        ("essay", "10.5", "from 0 to 10"),
        ("essay", "-1", "from 0 to 10"),
        ("a", "5", "needs a reason"),
    ]:
        with pytest.raises(Invalid, match=words):
            mark(submission, block, points)
    mark(submission, "essay", "1")
    with pytest.raises(Conflict):
        mark(submission, "essay", "2")
    assert Grade.objects.count() == 2


def test_the_rubric_and_the_comment_reach_the_student_only_on_release(room, lab, ta, instructor):
    ada = AtLab(room.seat("ada"), lab)
    hand_in(ada.seat, lab, essay="Because.")
    url = opened(ta).request["PATH_INFO"]
    page = ta.client.post(url, {"add": "", "words": "Names a baseline", "worth": "2,5", "comment": "Half typed"})
    item = lab.rubric.get()
    assert (page.context["form"]["comment"].value(), item.points) == (
        "Half typed",
        Decimal("2.5"),
    )
    ta.client.post(url, {"points": "2.5", "ticked": item.pk, "comment": "<b>Go on</b>"})
    item.delete()
    assert "Names a baseline" not in ada.page().content.decode() + ada.attempt().content.decode()
    instructor.lock()
    instructor.release()
    assert ada.state()["review"]["essay"]["comments"] == ["Names a baseline", "<b>Go on</b>"]
    assert "&lt;b&gt;Go on" in ada.page().content.decode()


def test_anonymous_marking_shows_no_name(room, lab, ta):
    hand_in(room.seat("zebedee"), lab, essay="Because.")
    set_grading(actor=None, lab=lab, settings={"marks_anonymously": True}, now=timezone.now())
    assert "zebedee" not in opened(ta).content.decode().lower()


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("20\u3000", "20"), ("20\xa0", "20"), ("19,5", "19.5"), ("", "10"), ("2O", "10"), ("21", "10")],
)
def test_an_override_is_stored_as_a_number_or_refused_with_the_grade_kept(room, lab, ta, typed, stored):
    hand_in(ada := room.seat("ada"), lab, a="1", b="2")
    ta.client.post(
        f"{ta.page_url}students/{ada.pk}/", {"kind": "override", "points": typed, "reason": "Appeal", "seen": 0}
    )
    assert exported(room.course)[1][-1] == stored


def test_an_excusal_needs_a_reason_stands_through_new_work_and_has_a_history(room, lab, ta):
    ada = room.seat("ada")

    def rule(kind, reason, seen=None):
        last = Ruling.objects.last()
        body = {"kind": kind, "reason": reason, "seen": (last.pk if last else 0) if seen is None else seen}
        return ta.client.post(f"{ta.page_url}students/{ada.pk}/", body, follow=True)

    assert "required" in rule("excusal", " ").context["fault"]
    rule("excusal", "In hospital")
    assert exported(room.course)[1][-1] == "excused"
    rule("lifted", "Wrong student")
    assert exported(room.course)[1][-1] == ""
    assert "Somebody else" in rule("excusal", "From an old page", seen=0).context["fault"]
    rule("excusal", "Right after all")
    hand_in(ada, lab, a="1")
    assert exported(room.course)[1][-1] == "excused"
    page = rule("lifted", "Recovered")
    assert [row[3] for row in page.context["history"]][::4] == ["Recovered", "In hospital"]
    assert exported(room.course)[1][-1] == "5"


def test_an_assistant_who_is_limited_to_a_section_reaches_nobody_else(room, lab):
    mine, other = (room.course.sections.create(name=name) for name in ("Mine", "Other"))
    hand_in(ada := room.seat("ada", section=mine), lab, essay="Ours.")
    submission = hand_in(stranger := room.seat("stranger", section=other), lab, essay="Theirs.")
    (seat := room.seat("ta", Role.TA)).assists.set([mine])
    client, url = signed_in(seat.user), f"/courses/ml/labs/{lab.slug}/"
    for path in (
        "gradebook/",
        f"gradebook/?section={other.pk}",
        "gradebook/grades.csv",
        f"labs/{lab.slug}/extensions/",
    ):
        text = client.get(f"/courses/ml/{path}").content.decode()
        assert ("Ada" in text, "Stranger" in text) == (True, False), path
    assert client.get(f"{url}class/").context["tally"].students == 1
    assert client.get(f"{url}marking/essay/", follow=True).context["left"] == 1
    record = f"{url}students/{stranger.pk}/"
    for path in (
        record,
        f"{record}draft/",
        f"{record}draft/pulse/",
        f"{url}marking/essay/{submission.pk}/",
        f"/courses/ml/submissions/{submission.pk}/",
    ):
        assert client.get(path).status_code == 404, path
    assert client.post(f"{url}release/").status_code == 403

    def extended(seat):
        client.post(f"{url}extensions/", {"seats": seat.pk, "due_at": "2100-01-01T12:00"})
        return lab.rules.filter(seat=seat).exists()

    assert not extended(ada)
    room.course.tas_extend = True
    room.course.save()
    assert (extended(ada), extended(stranger)) == (True, False)
