from django.utils import timezone

from courseware.refusals import Invalid
from labs.locks import lock_lab
from labs.models import Lab, Lock
from tests.admin.desk import text, url
from tests.busy import everything_stored, work_through
from tests.classroom import AtLab
from tests.files import FIRST_LAB

SOURCE = FIRST_LAB.read_text()


def refuse(**arguments):
    raise Invalid("Not today.")


def test_an_old_form_changes_only_what_was_changed_in_it(desk, room, lab):
    moving, idle = desk.open(lab), desk.open(lab)
    room.publish(SOURCE.replace("Ten parcels", "Their title"))
    moving.save(position=5)
    idle.save()
    assert Lab.objects.values_list("title", "position", "version__number").get() == ("Their title", 5, 2)


def test_a_refused_setting_takes_back_the_move_saved_with_it(desk, lab, monkeypatch):
    monkeypatch.setattr("labs.admin.labs.set_grading", refuse)
    before = everything_stored()
    assert desk.open(lab).save(position=5, late_penalty=10).errors == {"__all__": "Not today."}
    assert everything_stored() == before


def test_locking_from_the_list_hands_in_drafts_and_unlocking_opens_the_lab(desk, lab, student):
    student.run("call", "other")
    desk.act(Lab, "lock_for_class", lab.pk)
    assert student.seat.attempts.get().submissions.get().is_automatic
    assert student.save(why="price").status_code == 423
    assert 'field-locked">Locked for the class' in text(desk.get(Lab))
    desk.act(Lab, "unlock_for_class", lab.pk)
    assert student.save(why="price").status_code == 200


def test_locking_again_keeps_the_reason(desk, lab):
    desk.open(Lock, "add").save(lab=lab.pk, reason="Time is up.")
    desk.act(Lab, "lock_for_class", lab.pk)
    assert Lock.objects.get().reason == "Time is up."


def test_unlocking_the_class_warns_of_the_locks_that_stay(desk, lab, student):
    desk.open(Lock, "add").save(lab=lab.pk, seat=student.seat.pk)
    assert "Locks on single students or sections stay" in desk.act(Lab, "unlock_for_class", lab.pk)
    assert "Open, but locked for 1 student<" in text(desk.get(Lab))


def test_released_scores_reach_students_at_the_lock_and_can_be_withheld(desk, room, student):
    lab = room.publish(SOURCE.replace("show_score: submit\n", ""))
    work_through(student)
    assert "Still open" in desk.act(Lab, "release", lab.pk)
    assert 'field-scores">Released' in text(desk.get(Lab))
    assert student.attempt().json()["score"] is None
    desk.act(Lab, "lock_for_class", lab.pk)
    assert student.attempt().json()["score"] == 1
    desk.act(Lab, "withhold", lab.pk)
    assert student.attempt().json()["score"] is None


def test_an_action_that_is_refused_for_one_lab_changes_none(desk, room, lab, monkeypatch):
    second = room.publish(slug="second")
    monkeypatch.setattr("labs.admin.labs.lock_lab", lambda **to: (refuse if to["lab"] == second else lock_lab)(**to))
    assert desk.act(Lab, "lock_for_class", lab.pk, second.pk) == "Not today. Nothing changed."
    assert not Lock.objects.exists()


def test_trying_a_lab_is_offered_with_a_seat_and_enrolling_without_one(desk, root, lab, instructor):
    trial = f'href="{instructor.page_url}">Try as a student'
    assert trial in desk.open(lab).text
    assert trial in text(desk.get(Lab))
    assert trial not in root.open(lab).text + text(root.get(Lab))
    assert "Enrol yourself to try this lab" in root.open(lab).text


def test_a_lab_can_be_removed_until_a_student_has_worked_on_it(desk, room, lab, student, instructor):
    mistake = room.publish(slug="mistake")
    AtLab(student.seat, mistake).page()
    work_through(AtLab(instructor.seat, mistake))
    lock_lab(actor=None, lab=mistake, now=timezone.now())
    student.save(call="same")
    statuses = [desk.client.post(url(one, "delete"), {"post": "yes"}).status_code for one in (mistake, lab)]
    assert (statuses, list(Lab.objects.all())) == ([302, 403], [lab])
