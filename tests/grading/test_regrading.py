from datetime import timedelta

import pytest
from django.utils import timezone

from grading.models import Grade, Submission
from labs.schedules import set_dates, set_grading
from labs.versions import publish
from tests.busy import everything_stored
from tests.classroom import AtLab
from tests.files import FIRST_LAB, lab_text
from tests.grading.term import errand, exported, grade, hand_in, mark, quiz

DAY = timedelta(days=1)


@pytest.fixture
def lab(room):
    return room.publish(quiz(essay=5))


def regrade(instructor, source, **options):
    lab = instructor.lab.course.labs.get()
    lab = publish(actor=None, course=lab.course, slug=lab.slug, source=source, now=timezone.now())[0]
    return errand(instructor.client, instructor.page_url + "regrade/", apply=lab.version_id, **options).context["done"]


def test_marks_and_overrides_survive_and_a_second_regrade_changes_nothing(room, lab, instructor):
    submission = hand_in(ada := room.seat("ada"), lab, a="0", b="3", essay="Because.")
    mark(submission, "essay", "4", "Nearly.")
    mark(submission, "a", "2", "The method was right.")
    assert regrade(instructor, quiz(second=3, essay=5)) == {"changed": 1}
    assert (grade(ada, lab), Grade.objects.last().marks["essay"]["comment"]) == ("11 of 15", "Nearly.")
    before = {table: rows for table, rows in everything_stored().items() if "job" not in table}
    assert regrade(instructor, quiz(second=3, essay=5)) == {"changed": 0}
    assert {table: rows for table, rows in everything_stored().items() if "job" not in table} == before


def test_a_regrade_after_the_deadline_makes_nobody_late(room, lab, instructor):
    now = timezone.now()
    set_grading(actor=None, lab=lab, settings={"late_penalty": 10}, now=now)
    hand_in(ada := room.seat("ada"), lab, now - 8 * DAY, b="3")
    set_dates(actor=None, lab=lab, due_at=now - 7 * DAY, now=now)
    regrade(instructor, quiz(second=3, essay=5))
    assert (Submission.objects.get().submitted_at, grade(ada, lab)) == (now - 8 * DAY, "5 of 15")


def test_a_new_maximum_reaches_the_page_the_gradebook_and_the_export(room, instructor):
    ada = AtLab(room.seat("ada"), room.publish(quiz()))
    hand_in(ada.seat, ada.lab, a="1", b="0")
    regrade(instructor, quiz(worth=15))
    assert '<span class="value">5</span> out of 20' in ada.page().content.decode()
    assert "5 of 20" in instructor.client.get("/courses/ml/gradebook/").content.decode()
    assert [row[-1] for row in exported(room.course, layout="canvas")[1:]] == ["20", "5"]


def test_the_preview_changes_nothing_and_only_raising_spares_the_old_key(room, lab, instructor):
    ada, bo, cy = (room.seat(name) for name in ("ada", "bo", "cy"))
    for seat, answer in ((ada, "2"), (bo, "3"), (cy, "4")):
        hand_in(seat, lab, b=answer)
    room.publish(quiz(second=3, essay=5))
    rows = errand(instructor.client, instructor.page_url + "regrade/").context["rows"]
    assert [row[:4] for row in rows] == [
        (-1, "Ada", "5 of 15", "0 of 15"),
        (1, "Bo", "0 of 15", "5 of 15"),
        (0, "Cy", "0 of 15", "0 of 15"),
    ]
    assert Grade.objects.count() == 3
    regrade(instructor, quiz(second=3, essay=5), raises="on")
    assert [grade(seat, lab) for seat in (ada, bo, cy)] == ["5 of 15", "5 of 15", "0 of 15"]
    for seat, answers in ((ada, {"a": "1"}), (bo, {"a": "1"}), (cy, {"a": "1", "b": "3"})):
        hand_in(seat, lab, **answers)
        assert grade(seat, lab) == "10 of 15"


def test_a_preview_of_an_earlier_version_cannot_be_applied(room, lab, instructor):
    previewed = lab.version_id
    room.publish(quiz(second=3))
    assert instructor.client.post(instructor.page_url + "regrade/", {"apply": previewed}).status_code == 409


def test_recorded_runs_are_judged_again_and_the_released_key_is_the_new_one(room, instructor):
    def source(goal, key):
        controls = "controls: {t: {label: T, steps: [1, 2, 3]}}\nshow: [{tiles: {T: t}}]"
        line = f"```explore\nid: e\n{controls}\ngoal: {{when: t == {goal}, say: Go}}\npoints: 1\n```"
        return lab_text(f"{line}\n\n```number\nid: n\nprompt: N?\nkey: {key}\ntries: 1\npoints: 2\n```")

    ada = AtLab(room.seat("ada"), room.publish(source(2, 7)))
    assert [ada.run("e", {"t": 3}).json()["result"], ada.run("n", "8").json()["result"]] == ["wrong", "wrong"]
    instructor.lock()
    regrade(instructor, source(3, 8))
    instructor.release()
    assert (ada.state()["score"], ada.state()["review"]["n"]["solution"]) == (3, "<b>8</b><br>")


def test_new_keys_are_computed_on_the_students_own_data(room, instructor):
    def source(values, key):
        return lab_text(f"```number\nid: a\nprompt: A?\nkey: {key}\npoints: 1\n```", f"data: {{t: {{x: {values}}}}}")

    hand_in(ada := room.seat("ada"), lab := room.publish(source([1, 5], "min(t.x)")), a="5")
    regrade(instructor, source([1, 9], "max(t.x)"))
    assert grade(ada, lab) == "1 of 1"


def test_a_lab_that_is_rewritten_whole_regrades_without_a_fault(room, lab, instructor):
    mark(hand_in(ada := room.seat("ada"), lab, a="1", essay="Because."), "essay", "4")
    regrade(instructor, FIRST_LAB.read_text().replace("id: why", "id: a"))
    assert grade(ada, lab).startswith("0 of")
    assert instructor.client.get(f"/courses/ml/submissions/{Submission.objects.get().pk}/").status_code == 200
    assert AtLab(ada, lab).page().status_code == 200
