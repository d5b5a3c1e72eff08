"""The `simulate` block through the API, with the worker's part played in the test's own process."""

import pytest

from analytics.jobs.working import work
from analytics.models import Job
from labs.models import Run
from tests.classroom import AtLab, refusal
from tests.files import JOBS_LAB


@pytest.fixture
def lab(room):
    return room.publish(JOBS_LAB.read_text(), "jobs")


def tiles(person, block):
    [row] = person.block(block)["output"]["frame"]["views"]
    return {tile["name"]: tile["value"] for tile in row}


def test_a_finished_job_becomes_a_run_that_later_formulas_read(student):
    assert student.start_job("boot", draw=0).json()["jobs"]["boot"]["state"] == "queued"
    assert (student.block("boot")["output"], student.block("part-2")["state"]) == (None, "waiting")
    work()
    assert student.jobs() == {}
    # The middle 90% of all 3,125 resamples is 74.8 to 86.4.
    assert {name: float(value) for name, value in tiles(student, "boot").items()} == {
        "Low": pytest.approx(74.8, abs=0.21),
        "High": pytest.approx(86.4, abs=0.21),
    }
    assert "The interval is 12 wide." in student.block("part-2")["body"]


def test_asking_twice_makes_one_job_and_one_run(student):
    for _ in range(2):
        student.start_job("boot", draw=0)
        student.start_job("boot", draw=0)
        work()
        student.jobs()
    assert (Job.objects.get().claims, Run.objects.count()) == (1, 1)


def test_a_job_that_a_classmate_has_run_is_answered_at_once(room, lab, student):
    student.start_job("boot", draw=0)
    work()
    classmate = AtLab(room.seat("classmate"), lab)
    assert classmate.start_job("boot", draw=0).json()["jobs"] == {}
    assert tiles(classmate, "boot") == tiles(student, "boot")


def test_cancelling_detaches_one_student_and_makes_no_run(room, lab, student):
    classmate = AtLab(room.seat("classmate"), lab)
    student.start_job("boot", draw=0)
    classmate.start_job("boot", draw=0)
    assert student.cancel_job("boot").json()["jobs"] == {}
    work()
    assert (student.block("boot")["runs"], classmate.block("boot")["runs"]) == (0, 1)


def test_a_result_is_marked_stale_when_the_answer_that_fed_it_changes(student):
    assert refusal(student.start_job("raised")) == (403, "forbidden")
    student.run("bonus", {"extra": 0})
    student.start_job("raised")
    work()
    assert (tiles(student, "raised"), student.block("raised")["output"]["is_stale"]) == ({"Mean": "80"}, False)
    student.run("bonus", {"extra": 5})
    assert student.block("raised")["output"]["is_stale"]
    student.start_job("raised")
    work()
    assert (tiles(student, "raised"), student.block("raised")["output"]["is_stale"]) == ({"Mean": "85"}, False)


def test_a_job_that_ends_in_a_locked_lab_waits_until_it_opens(student, instructor):
    student.start_job("boot", draw=0)
    instructor.lock()
    work()
    assert (student.jobs()["boot"]["state"], student.block("boot")["runs"]) == ("done", 0)
    assert refusal(student.start_job("boot", draw=1)) == (423, "closed")
    instructor.unlock()
    assert student.block("boot")["runs"] == 1


def test_a_refused_start_saves_nothing(student, monkeypatch):
    monkeypatch.setattr("analytics.jobs.queue.MAX_UNFINISHED", 1)
    student.start_job("boot", draw=0)
    before = student.state()
    assert refusal(student.start_job("leak", forest="small", again=0)) == (429, "too_many")
    assert refusal(student.start_job("boot", draw=99)) == (400, "invalid")
    assert refusal(student.start_job("bonus", extra=0)) == (400, "invalid")
    assert refusal(student.run("boot", {"draw": 1})) == (400, "invalid")
    assert student.state() == before
