import pytest

from courseware.models import AuditEntry, Enrollment, Role
from labs.models import Lock
from tests.classroom import AtLab


@pytest.fixture
def classmate(room, lab):
    return AtLab(room.seat("classmate"), lab)


def is_open(person):
    return person.attempt().json()["open"]


def test_the_form_says_that_locking_hands_in_drafts_and_it_does(desk, lab, student):
    student.run("call", "other")
    form = desk.open(Lock, "add")
    assert "Locking hands in the draft" in form.text
    form.save(lab=lab.pk, reason="Time is up.")
    assert student.attempt().json()["closed_reason"].endswith("Time is up.")
    assert student.seat.attempts.get().submissions.get().is_automatic


def test_a_lock_on_one_student_leaves_the_class_working(desk, lab, student, classmate):
    desk.open(Lock, "add").save(lab=lab.pk, seat=student.seat.pk)
    assert (is_open(student), is_open(classmate)) == (False, True)


def test_only_current_students_are_offered(desk, room, student, ta):
    room.seat("gone", dropped=True)
    assert desk.open(Lock, "add").choices["seat"] == ["", str(student.seat.pk)]


def test_a_student_of_the_instructors_other_course_is_a_form_error(desk, lab, other_room):
    Enrollment.objects.create(course=other_room.course, user=desk.user, role=Role.INSTRUCTOR, name="Both")
    again = desk.open(Lock, "add").save(lab=lab.pk, seat=other_room.seat("outsider").pk, reason="Typed.")
    assert "is not a student in Course ml" in again.errors["__all__"]
    assert again.values["reason"] == "Typed."
    assert not Lock.objects.exists()


@pytest.mark.parametrize("whom", ["the class", "that student"])
def test_a_second_lock_is_an_error_and_keeps_the_first_reason(desk, lab, student, whom):
    seat = student.seat.pk if whom == "that student" else ""
    desk.open(Lock, "add").save(lab=lab.pk, seat=seat, reason="First.")
    again = desk.open(Lock, "add").save(lab=lab.pk, seat=seat, reason="Second.")
    assert again.errors == {"__all__": f"The lab is already locked for {whom}."}
    assert Lock.objects.get().reason == "First."


def test_only_the_reason_of_a_lock_can_change(desk, room, lab, student):
    desk.open(Lock, "add").save(lab=lab.pk)
    desk.open(Lock.objects.get()).save(reason="New.", seat=student.seat.pk, lab=room.publish(slug="second").pk)
    assert Lock.objects.values_list("lab", "seat", "reason").get() == (lab.pk, None, "New.")


def test_deleting_a_lock_unlocks_and_is_audited(desk, lab, student):
    desk.open(Lock, "add").save(lab=lab.pk)
    desk.open(Lock.objects.get(), "delete").save()
    assert is_open(student)
    assert AuditEntry.objects.get(action="unlocked").actor == desk.user


def test_unlocking_several_leaves_the_rest_and_audits_each(desk, lab, student, classmate):
    for seat in ("", student.seat.pk, classmate.seat.pk):
        desk.open(Lock, "add").save(lab=lab.pk, seat=seat)
    desk.act(Lock, "unlock", *Lock.objects.exclude(seat=classmate.seat).values_list("pk", flat=True))
    assert (is_open(student), is_open(classmate)) == (True, False)
    assert AuditEntry.objects.filter(action="unlocked").count() == 2
