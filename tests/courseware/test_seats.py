import pytest
from django.utils import timezone

from courseware.models import AuditEntry, Enrollment, Role, User
from courseware.refusals import Forbidden, Invalid, NotFound
from courseware.seats import enroll, save_seat
from tests.classroom import Classroom


def change(actor, seat, **fields):
    for name, value in fields.items():
        setattr(seat, name, value)
    save_seat(actor=actor, seat=seat, now=timezone.now())


def test_enrolling_again_keeps_the_account_the_seat_and_the_role(room):
    first = enroll(actor=None, course=room.course, login="Ada", role=Role.TA, now=timezone.now())
    second = enroll(actor=None, course=room.course, login="ADA", now=timezone.now())
    assert (second.seat.pk, second.seat.role, second.password) == (first.seat.pk, Role.TA, None)
    assert User.objects.get().check_password(first.password)


def test_an_enrolment_that_fails_leaves_no_account(room):
    with pytest.raises(Invalid, match="Name"):
        enroll(actor=None, course=room.course, login="ada", name="x" * 201, now=timezone.now())
    assert not User.objects.exists()


def test_a_change_is_recorded_with_what_changed(student, instructor):
    change(instructor.seat.user, student.seat, dropped=True)
    entry = AuditEntry.objects.get(action="changed seat")
    assert (entry.actor, entry.details) == (instructor.seat.user, {"dropped": True})


def test_only_the_courses_own_instructor_changes_a_seat(student, ta):
    with pytest.raises(Forbidden):
        change(ta.seat.user, student.seat, name="Other")
    with pytest.raises(NotFound):
        change(Classroom("other").seat("eve", Role.INSTRUCTOR).user, student.seat, name="Other")


def test_an_instructor_cannot_choose_a_seats_account(room, instructor):
    with pytest.raises(Forbidden):
        change(instructor.seat.user, Enrollment(course=room.course, name="Eve"), user=User.objects.create(username="e"))


@pytest.mark.parametrize("fields", [{"role": Role.TA}, {"dropped": True}, {"user": None}])
def test_an_instructor_cannot_shut_themselves_out(instructor, fields):
    with pytest.raises(Invalid, match="your own access"):
        change(instructor.seat.user, instructor.seat, **fields)
