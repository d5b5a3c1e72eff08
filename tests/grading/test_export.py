import csv
import io

import pytest
from django.utils import timezone

from courseware.models import AuditEntry, Role
from courseware.refusals import Forbidden, Invalid
from courseware.seats import save_seat
from grading.exports import export_grades
from labs.attempts import Address, restart_trial
from tests.classroom import AtLab, Classroom
from tests.files import lab_text


def worth(points):
    return lab_text(f"```number\nid: one\nprompt: One?\nkey: 1\npoints: {points}\n```")


def hand_in(seat, lab, answer="1"):
    student = AtLab(seat, lab)
    student.save(one=answer)
    assert student.submit().status_code == 201


def exported(room):
    text = export_grades(actor=None, course=room.course, now=timezone.now()).content
    return list(csv.reader(io.StringIO(text, newline="")))


def test_each_score_is_under_its_own_lab_and_zero_is_not_blank(room):
    a, b, c = (room.publish(worth(points), slug) for slug, points in [("a", 5), ("b", 7), ("c", 9)])
    ada, bo, cy = room.seat("ada", student_id="007"), room.seat("bo"), room.seat("cy")
    hand_in(ada, b)
    hand_in(bo, c)
    hand_in(bo, a, "2")
    AtLab(cy, a).save(one="1")
    assert exported(room) == [
        ["name", "login", "student_id", "email", "a", "b", "c"],
        ["Ada", "ada", "007", "", "", "7", ""],
        ["Bo", "bo", "", "", "0", "", "9"],
        ["Cy", "cy", "", "", "", "", ""],
    ]


def test_the_latest_submission_is_exported(room):
    ada, lab = room.seat("ada"), room.publish(worth(5))
    hand_in(ada, lab)
    hand_in(ada, lab, "2")
    assert exported(room)[1][-1] == "0"


@pytest.mark.parametrize("points", ["1234.5", "1000", "0.25"])
def test_a_score_is_a_plain_number(room, points):
    hand_in(room.seat("ada"), room.publish(worth(points)))
    assert exported(room)[1][4:] == [points]


@pytest.mark.parametrize("name", ["O'Brien", "Whitfield, Jr.", "王", 'Al "Red" Ng', "Two\nlines", "Jean-Luc"])
def test_a_name_stays_whole_in_one_cell(room, name):
    room.seat("ada", name=name)
    assert exported(room)[1] == [name, "ada", "", ""]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1", "\n=1", "＝1+1"])
def test_no_cell_runs_as_a_formula(room, text):
    room.seat("ada", name=text, student_id=text)
    assert exported(room)[1] == [f"'{text}", "ada", f"'{text}", ""]


def test_part_of_a_score_is_not_exported_as_a_grade(room):
    hand_in(room.seat("ada"), room.publish(lab_text("```text\nid: one\nprompt: Why?\npoints: 5\n```")))
    assert exported(room)[1][-1] == "awaiting marking"


def test_staff_dropped_students_and_other_courses_have_no_row(room):
    lab, dropped = room.publish(worth(5)), room.seat("dropped")
    for seat in (dropped, room.seat("ta", Role.TA), room.seat("instructor", Role.INSTRUCTOR)):
        hand_in(seat, lab)
    dropped.dropped = True
    dropped.save()
    Classroom("other").seat("eve")
    assert len(exported(room)) == 1


def test_a_trial_does_not_become_a_grade_when_its_owner_becomes_a_student(room):
    lab, seat = room.publish(worth(5)), room.seat("ada", Role.TA)
    hand_in(seat, lab)
    seat.role = Role.STUDENT
    save_seat(actor=None, seat=seat, now=timezone.now())
    assert exported(room)[1][-1] == ""
    hand_in(seat, lab, "2")
    assert exported(room)[1][-1] == "0"


def test_staff_can_try_a_locked_lab_and_start_again_but_a_student_cannot(past_gate, instructor):
    instructor.lock()
    assert instructor.run("call", "same").status_code == 200
    address = Address("ml", "first-lab")
    restart_trial(actor=instructor.seat.user, address=address, now=timezone.now())
    with pytest.raises(Forbidden):
        restart_trial(actor=past_gate.seat.user, address=address, now=timezone.now())
    assert (instructor.state()["answers"], past_gate.state()["answers"]) == ({}, {"call": "other"})


def test_an_export_is_for_staff_and_is_recorded(room, student, ta):
    with pytest.raises(Forbidden):
        export_grades(actor=student.seat.user, course=room.course, now=timezone.now())
    with pytest.raises(Invalid, match="Choose from: plain"):
        export_grades(actor=ta.seat.user, course=room.course, layout="other", now=timezone.now())
    export_grades(actor=ta.seat.user, course=room.course, now=timezone.now())
    assert AuditEntry.objects.get(action="exported grades").actor == ta.seat.user


def test_the_download_is_utf_8_that_excel_recognises(room, ta):
    room.seat("wang", name="王")
    content = ta.client.get("/courses/ml/gradebook/grades.csv").content
    assert content == "\ufeffname,login,student_id,email,first-lab\r\n王,wang,,,\r\n".encode()
