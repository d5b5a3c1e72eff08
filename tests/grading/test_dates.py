from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from courseware.models import Role
from courseware.refusals import Closed, Invalid
from courseware.seats import save_seat
from grading.models import Submission
from labs.access import Terms
from labs.locks import extensions_outlasting, lock_lab, unlock_lab
from labs.models import Schedule
from labs.schedules import extend, set_dates, set_grading
from labs.settling import close_overdue
from tests.admin.desk import Desk
from tests.classroom import AtLab, refusal
from tests.grading.term import at, exported, grade, hand_in, quiz, save

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
DUE = at("2027-11-07 03:59Z")


@pytest.fixture
def lab(room):
    room.course.time_zone = "America/New_York"
    room.course.save()
    return room.publish(quiz())


def dates(lab, now=DUE - 9 * DAY, **given):
    return set_dates(actor=None, lab=lab, now=now, **given)


def settings(lab, **given):
    set_grading(actor=None, lab=lab, settings=given, now=timezone.now())


def test_a_late_day_is_a_calendar_day_and_page_penalty_and_export_agree(room, lab):
    ada, bo = room.seat("ada"), room.seat("bo")
    dates(lab, due_at=DUE, closes_at=at("2027-11-09 04:59Z"))
    settings(lab, late_penalty=10)
    # The clocks go back in between, so this is 24 hours and 57 minutes late.
    hand_in(ada, lab, at("2027-11-08 04:56Z"), a="1", b="2")
    hand_in(bo, lab, at("2027-11-08 05:00Z"), a="1", b="2")
    page = AtLab(ada, lab).page().content.decode()
    assert "Due Sat 6 Nov, 23:59 EDT. Late work loses 10% until Sun 7 Nov, 23:59 EST, then 20% until Mon 8 Nov" in page
    assert ("That is 1 day late" in page, "a late penalty of 10%" in page) == (True, True)
    assert [row[-1] for row in exported(room.course)[1:]] == ["9", "8"]


@given(st.integers(0, 400 * 24 * 60), st.integers(1, 30 * 24 * 60))
def test_days_late_counts_the_due_times_on_the_clock_that_have_passed(offset, minutes):
    zone = ZoneInfo("Europe/London")
    due = (at("2027-01-01 00:00") + timedelta(minutes=offset)).replace(hour=17, tzinfo=zone)
    moment = due.astimezone(ZoneInfo("UTC")) + timedelta(minutes=minutes)
    local = moment.astimezone(zone)
    expected = (local.date() - due.date()).days + (local.time() > due.time())
    assert Terms(due_at=due.astimezone(ZoneInfo("UTC"))).days_late(moment, zone) == expected


def test_a_deadline_is_in_the_courses_zone_and_saving_it_unchanged_moves_nothing(room, lab):
    desk = Desk(room.seat("grace", Role.INSTRUCTOR).user)
    desk.open(Schedule, "add").save(lab=lab.pk, due_at="2027-02-24T23:59")
    stored = Schedule.objects.get()
    assert stored.due_at == at("2027-02-25 04:59Z")
    form = desk.open(stored)
    assert form.values["due_at"] == "2027-02-24T23:59"
    assert "Wed 24 Feb, 23:59 EST" in form.save().text
    assert Schedule.objects.get().due_at == stored.due_at
    for never_or_twice in ("2027-03-14T02:30", "2027-11-07T01:30"):
        assert "clocks change" in desk.open(stored).save(due_at=never_or_twice).errors["due_at"]


def test_a_pacific_evening_is_on_time(room, lab):
    room.course.time_zone = "America/Los_Angeles"
    room.course.save()
    Desk(room.seat("grace", Role.INSTRUCTOR).user).open(Schedule, "add").save(lab=lab.pk, due_at="2027-02-20T23:59")
    hand_in(ada := room.seat("ada"), lab, at("2027-02-21 05:30Z"), a="1")
    assert AtLab(ada, lab).state()["rule"] == "Due Sat 20 Feb, 23:59 PST."
    assert exported(room.course, layout="questions")[1][-2:] == ["0", "5"]
    with pytest.raises(Closed, match="closed on Sat 20 Feb, 23:59 PST"):
        save(ada, lab, at("2027-02-21 07:59:01Z"), a="2")


def test_before_it_opens_a_student_sees_only_its_title_and_dates(room, lab):
    ada, now = (
        AtLab(room.seat("ada"), room.publish(quiz(front="summary: A secret summary\ndata: {t: {x: [1]}}"))),
        timezone.now(),
    )
    dates(lab, now, opens_at=now + HOUR, due_at=now + DAY)
    extend(actor=None, lab=lab, seats=[ada.seat], due_at=now + 2 * DAY, now=now)
    responses = [ada.page(), ada.attempt(), ada.save(0, a="1"), ada.run("a", "1"), ada.submit()]
    responses += [ada.send("GET", "attempt/frames/?block=a"), ada.client.get(ada.page_url + "data/t.csv")]
    assert {response.status_code for response in responses} == {423}
    course = ada.client.get("/courses/ml/").content.decode()
    assert ("A test lab" in course, "Opens " in course, "secret" in course) == (True, True, False)
    assert AtLab(room.seat("ta", Role.TA), lab).save(a="1").status_code == 200


def test_the_clock_hands_in_drafts_once_however_late_it_looks(room, lab):
    ada, bo, cy = map(room.seat, ("ada", "bo", "cy"))
    dates(lab, due_at=DUE)
    extend(actor=None, lab=lab, seats=[cy], due_at=DUE + DAY, now=DUE - DAY)
    for seat in (ada, cy):
        save(seat, lab, DUE - HOUR, a="1")
    hand_in(bo, lab, DUE - 2 * HOUR, b="2")
    save(bo, lab, DUE - HOUR, b="0")
    for now, handed_in in [(DUE, 1), (DUE + HOUR, 2), (DUE + 2 * HOUR, 2), (DUE + 30 * DAY, 3)]:
        close_overdue(now=now)
        assert Submission.objects.count() == handed_in
    assert [grade(seat, lab) for seat in (ada, bo, cy)] == ["5 of 10"] * 3
    assert Submission.objects.get(attempt__seat=ada).submitted_at == DUE - HOUR


def test_a_save_that_began_in_time_cannot_land_after_the_draft_was_handed_in(room, lab):
    dates(lab, due_at=DUE)
    save(ada := room.seat("ada"), lab, DUE - HOUR, a="1")
    close_overdue(now=DUE + timedelta(seconds=1))
    with pytest.raises(Closed):
        save(ada, lab, DUE - timedelta(seconds=1), b="2")


def test_an_extension_reopens_lifts_the_penalty_and_closes_again(room, lab):
    dates(lab, due_at=DUE, closes_at=DUE + DAY)
    settings(lab, late_penalty=50)
    hand_in(ada := room.seat("ada"), lab, DUE + HOUR, a="1")
    close_overdue(now=DUE + 2 * DAY)
    assert grade(ada, lab) == "2.5 of 10"
    extend(actor=None, lab=lab, seats=[ada], due_at=DUE + 4 * DAY, now=DUE + 2 * DAY)
    assert grade(ada, lab) == "5 of 10"
    save(ada, lab, DUE + 3 * DAY, b="2")
    close_overdue(now=DUE + 5 * DAY)
    assert grade(ada, lab) == "10 of 10"


@pytest.mark.parametrize(("penalty", "expected"), [(40, "6 of 10"), (50, "5 of 10"), (90, "5 of 10")])
def test_late_work_counts_only_if_it_beats_the_last_on_time(room, lab, penalty, expected):
    dates(lab, due_at=DUE, closes_at=DUE + DAY)
    settings(lab, late_penalty=penalty)
    hand_in(ada := room.seat("ada"), lab, DUE, a="1")
    hand_in(ada, lab, DUE + HOUR, b="2")
    assert (grade(ada, lab), ada.attempts.get().result.days_late) == (expected, int(penalty == 40))


def test_locks_extensions_and_sections_apply_in_order(room, lab):
    one, two = (room.course.sections.create(name=name) for name in "12")
    ada, bo, now = AtLab(room.seat("ada", section=one), lab), AtLab(room.seat("bo", section=two), lab), timezone.now()

    def open_to():
        return [person.state()["open"] for person in (ada, bo)]

    lock_lab(actor=None, lab=lab, section=one, now=now)
    assert open_to() == [False, True]
    extend(actor=None, lab=lab, seats=[ada.seat], due_at=now + DAY, now=now)
    lock_lab(actor=None, lab=lab, now=now)
    assert (open_to(), "Ada" in extensions_outlasting(lab, None, now)) == ([True, False], True)
    lock_lab(actor=None, lab=lab, seat=ada.seat, now=now)
    unlock_lab(actor=None, lab=lab, now=now)
    assert open_to() == [False, True]


def test_moving_to_a_section_that_has_closed_hands_the_draft_in(room, lab):
    early, now = room.course.sections.create(name="Early"), timezone.now()
    dates(lab, now, opens_at=now - DAY, due_at=now + DAY)
    save(ada := room.seat("ada"), lab, now - 2 * HOUR, a="1")
    dates(lab, now, section=early, due_at=now - HOUR)
    assert grade(ada, lab) == "None"
    ada.section = early
    save_seat(actor=None, seat=ada, now=now)
    assert grade(ada, lab) == "5 of 10"
    with pytest.raises(Invalid, match="would not work for Early"):
        dates(lab, now, opens_at=now, due_at=now + DAY)


def test_worth_completion_and_when_the_score_shows_need_no_edit(room, lab):
    hand_in(ada := room.seat("ada"), lab, a="1", b="wrong")
    settings(lab, worth=3)
    assert (grade(ada, lab), AtLab(ada, lab).state()["score"]) == ("1.5 of 3", 1.5)
    settings(lab, counts="completion", show_score="release")
    assert (grade(ada, lab), AtLab(ada, lab).state()["score"]) == ("3 of 3", None)
    settings(lab, counts="none")
    assert exported(room.course, layout="moodle")[0][-1] == "Email address"


def test_practice_opens_after_release_and_never_touches_the_grade(room, lab, instructor):
    ada = AtLab(room.seat("ada"), lab)
    hand_in(ada.seat, lab, a="1")
    instructor.lock()
    assert ada.client.post(ada.page_url + "practise/").status_code == 403
    instructor.release()
    key = ada.client.post(ada.page_url + "practise/", follow=True).context["state"]["attempt"]
    practice = {"X-Attempt": key}
    assert (
        ada.send("PATCH", "attempt/", {"base_revision": 0, "answers": {"a": "1", "b": "2"}}, **practice).status_code
        == 200
    )
    assert ada.send("POST", "attempt/submissions/", **practice).json()["score"] == 10
    assert (ada.state()["answers"], exported(room.course)[1][-1]) == ({"a": "1"}, "5")
    assert ada.client.post(ada.page_url + "restart/?practice", follow=True).context["state"]["answers"] == {}
    instructor.unlock()
    assert ada.client.get(ada.page_url + "?practice").status_code == 423
    assert refusal(ada.save(b="2")) == (409, "final")
