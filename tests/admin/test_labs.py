import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from courseware.models import AuditEntry
from courseware.refusals import Invalid
from labs.format.check import checked
from labs.format.parser import MAX_BYTES
from labs.locks import lock_lab
from labs.models import Lab, Lock
from tests.admin.desk import text, url
from tests.busy import everything_stored, work_through
from tests.classroom import AtLab
from tests.files import FIRST_LAB, lab_text

SOURCE = FIRST_LAB.read_text()
BROKEN = SOURCE.replace("tolerance:", "tolerence:")
BROKEN_LINE = BROKEN.split("\n").index("tolerence: 0.005") + 1


def upload(name, source, encoding="utf-8"):
    return SimpleUploadedFile(name, source if isinstance(source, bytes) else source.encode(encoding))


def live(slug="first-lab"):
    return Lab.objects.get(slug=slug).version


def refuse(**arguments):
    raise Invalid("Not today.")


def test_typed_text_is_published_by_its_author(desk):
    desk.open(Lab, "add").save(slug="typed", source=lab_text("Words."))
    assert (live("typed").source, live("typed").published_by) == (lab_text("Words."), desk.user)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_uploaded_file_is_read_in_any_common_encoding_and_names_the_lab(desk, encoding):
    source = lab_text("A café’s “best” guess.")
    desk.open(Lab, "add").save(file=upload("week-2.md", source.replace("\n", "\r\n"), encoding))
    assert live("week-2").source == source


def test_a_lab_is_checked_outside_any_transaction_so_that_saves_go_on(desk, monkeypatch):
    outer, depths = len(connection.atomic_blocks), []

    def spy(*given):
        depths.append(len(connection.atomic_blocks))
        return checked(*given)

    monkeypatch.setattr("labs.admin.lab_forms.checked", spy)
    desk.open(Lab, "add").save(slug="typed", source=SOURCE)
    assert (depths, live("typed").number) == ([outer], 1)


def test_a_typed_slug_beats_the_files_name(desk):
    desk.open(Lab, "add").save(slug="chosen", file=upload("My lab (2).md", SOURCE))
    assert live("chosen").number == 1


@pytest.mark.parametrize(
    ("typed", "file", "field"),
    [
        ({"slug": "new"}, None, "source"),
        ({"source": SOURCE}, None, "slug"),
        ({"slug": "login", "source": SOURCE}, None, "slug"),
        ({"slug": "x" * 65, "source": SOURCE}, None, "slug"),
        ({"slug": "new", "source": "a\0b"}, None, "source"),
        ({"slug": "first-lab", "source": lab_text("Words.")}, None, "__all__"),
        ({}, ("first-lab.md", lab_text("Words.")), "__all__"),
        ({}, ("My lab.md", SOURCE), "slug"),
        ({"source": lab_text("Words.")}, ("new.md", SOURCE), "file"),
        ({}, ("new.md", ""), "file"),
        ({}, ("new.md", b"\x89PNG\r\n\x1a\n\x00\x81\x8d\x90\xff" * 9), "file"),
        ({}, ("new.md", "x" * (MAX_BYTES + 1)), "file"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_lab_that_cannot_be_added_gets_one_error_in_the_right_place(desk, typed, file, field):
    before = everything_stored()
    again = desk.open(Lab, "add").save(**typed, file=file and upload(*file))
    assert list(again.errors) == [field]
    assert everything_stored() == before


def test_a_fault_names_and_quotes_its_line_and_the_text_is_kept(desk, lab):
    before = everything_stored()
    again = desk.open(lab).save(source="\n\n" + BROKEN, position=7)
    assert f"Line {BROKEN_LINE + 2}: " in again.errors["source"]
    assert "<pre>tolerence: 0.005</pre>" in again.errors["source"]
    assert (again.values["source"].replace("\r", ""), again.values["position"]) == ("\n\n" + BROKEN, "7")
    assert everything_stored() == before


def test_a_quoted_line_is_escaped(desk, lab):
    again = desk.open(lab).save(source=SOURCE.replace("tolerance:", "<img src=x>:"))
    assert "source" in again.errors
    assert b"<img src=x>" not in again.response.content


def test_a_faulty_file_comes_back_in_the_box_to_be_mended(desk):
    again = desk.open(Lab, "add").save(file=upload("week-2.md", BROKEN))
    assert f"Line {BROKEN_LINE}: " in again.errors["source"]
    again.save(source=again.values["source"].replace("tolerence", "tolerance"))
    assert live("week-2").source == SOURCE


def test_an_edit_is_a_new_version_and_students_who_started_stay_on_theirs(desk, lab, student):
    student.save(call="same")
    page = desk.open(lab).save(source=SOURCE.replace("Ten parcels", "Ten boxes"))
    assert "Published version 2. Students who stay on the earlier version that they started: 1." in page.text
    assert (Lab.objects.get().title, student.seat.attempts.get().version.number) == ("Ten boxes", 1)


def test_a_file_replaces_the_text_of_a_lab(desk, lab):
    desk.open(lab).save(file=upload("any name.md", lab_text("Words.")))
    assert (live().number, live().source) == (2, lab_text("Words."))


def test_saving_unchanged_makes_no_version_and_no_audit_entry(desk, lab):
    entries = AuditEntry.objects.count()
    assert "no version was made" in desk.open(lab).save().text
    assert (live().number, AuditEntry.objects.count()) == (1, entries)


def test_a_version_published_meanwhile_is_shown_before_it_can_be_replaced(desk, room, lab):
    form, mine = desk.open(lab), SOURCE.replace("Ten parcels", "My title")
    room.publish(SOURCE.replace("Ten parcels", "Their title"))
    again = form.save(source=mine)
    assert "+title: Their title" in again.errors["source"]
    assert live().number == 2
    again.save()
    assert (live().number, live().source) == (3, mine)


def test_an_old_form_changes_only_what_was_changed_in_it(desk, room, lab):
    moving, idle = desk.open(lab), desk.open(lab)
    room.publish(SOURCE.replace("Ten parcels", "Their title"))
    moving.save(position=5)
    idle.save()
    assert Lab.objects.values_list("title", "position", "version__number").get() == ("Their title", 5, 2)


def test_a_refused_move_takes_back_the_version_published_with_it(desk, lab, monkeypatch):
    monkeypatch.setattr("labs.admin.labs.move_lab", refuse)
    before = everything_stored()
    assert desk.open(lab).save(source=lab_text("Words."), position=5).errors == {"__all__": "Not today."}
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
