import pytest
from django.utils import timezone

from courseware.models import AuditEntry
from courseware.refusals import Invalid
from grading.models import Grade, Submission
from labs.locks import lock_lab, unlock_lab
from labs.models import Attempt
from tests.classroom import AtLab, Classroom


def handed_in():
    return [(grade.submission.is_automatic, grade.score) for grade in Grade.objects.oldest_first()]


def lock_for(student):
    lock_lab(actor=None, lab=student.lab, seat=student.seat, now=timezone.now())


def test_a_lock_hands_in_a_draft_dated_at_its_last_save_and_ignores_required(past_gate, instructor):
    past_gate.save(precision="0.625")
    saved_at = Attempt.objects.get().saved_at
    instructor.lock()
    assert handed_in() == [(True, 1)]
    assert Submission.objects.get().submitted_at == saved_at


def test_a_student_who_only_looked_hands_in_nothing(student, instructor):
    student.attempt()
    instructor.lock()
    assert handed_in() == []


def test_a_students_own_submission_stands_against_a_later_draft(past_gate, instructor):
    past_gate.save(why="price")
    past_gate.submit()
    past_gate.save(why="rare")
    instructor.lock()
    assert handed_in() == [(False, 1)]


def test_a_draft_changed_after_a_reopening_is_handed_in(past_gate, instructor):
    past_gate.save(why="rare")
    past_gate.submit()
    instructor.lock()
    instructor.unlock()
    past_gate.save(why="price")
    instructor.lock()
    assert handed_in() == [(False, 0), (True, 1)]


def test_an_unchanged_draft_is_not_handed_in_twice(past_gate, instructor):
    for _ in range(2):
        instructor.lock()
        instructor.lock(reason="Again.")
        instructor.unlock()
    assert handed_in() == [(True, 0)]


def test_handing_in_unchanged_work_after_a_reopening_is_a_choice_that_stands(past_gate, instructor):
    past_gate.save(why="price")
    instructor.lock()
    instructor.unlock()
    assert past_gate.submit().status_code == 201
    past_gate.save(why="rare")
    instructor.lock()
    assert handed_in() == [(True, 1), (False, 1)]


def test_a_lock_does_not_get_round_the_limit_on_submissions(starting, instructor):
    ada = starting("submissions: 1")
    ada.save(why="rare")
    ada.submit()
    instructor.lock()
    instructor.unlock()
    assert ada.submit().status_code == 200
    ada.save(why="price")
    instructor.lock()
    assert handed_in() == [(False, 0)]


def test_a_lock_on_one_student_closes_the_lab_for_them_alone(starting):
    ada, bo = starting(login="ada"), starting(login="bo")
    lock_for(ada)
    assert (ada.state()["closed_reason"], bo.state()["open"]) == ("Your instructor has locked this lab for you.", True)
    assert Submission.objects.get().attempt.seat == ada.seat


def test_a_student_stays_locked_out_until_both_locks_are_gone(past_gate, instructor):
    lock_for(past_gate)
    instructor.lock()
    instructor.unlock()
    assert not past_gate.state()["open"]
    unlock_lab(actor=None, lab=past_gate.lab, seat=past_gate.seat, now=timezone.now())
    assert past_gate.state()["open"]
    assert handed_in() == [(True, 0)]


def test_a_lock_leaves_other_labs_alone(room, student, instructor):
    elsewhere = AtLab(student.seat, room.publish(slug="second"))
    elsewhere.run("call", "other")
    instructor.lock()
    assert (elsewhere.state()["open"], handed_in()) == (True, [])


def test_only_a_student_of_the_course_can_be_locked_out(lab, ta):
    for seat in (ta.seat, Classroom("other").seat("eve")):
        with pytest.raises(Invalid, match="is not a student in"):
            lock_lab(actor=None, lab=lab, seat=seat, now=timezone.now())


def test_a_lock_whose_hand_in_fails_does_not_happen(past_gate, instructor, monkeypatch):
    monkeypatch.setattr(Grade.objects, "bulk_create", lambda grades: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        instructor.lock()
    assert past_gate.state()["open"]
    assert not Submission.objects.exists()


def test_each_change_by_staff_leaves_one_audit_row_and_a_repeat_leaves_none(instructor):
    for change in (instructor.lock, lambda: instructor.lock(reason="Over."), instructor.release):
        change()
        change()
    for change in (instructor.withhold, instructor.unlock):
        change()
        change()
    rows = AuditEntry.objects.filter(actor=instructor.seat.user, course=instructor.lab.course).order_by("id")
    assert [row.action for row in rows] == ["locked", "changed lock", "released scores", "withheld scores", "unlocked"]
