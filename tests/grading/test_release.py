import pytest
from django.utils import timezone

from labs.locks import lock_lab
from tests.classroom import AtLab, refusal
from tests.files import FIRST_LAB


@pytest.fixture
def ada(starting):
    """She has met the goal, for 2 points, and handed in a wrong answer to the quiz question."""
    ada = starting()
    ada.run("line", {"t": 0.4})
    ada.save(why="rare")
    assert ada.submit().json()["score"] is None
    return ada


def seen_by(student):
    state = student.state()
    return state["score"], {id: part["points"] for id, part in state["review"].items()}


WITHHELD, RELEASED = (None, {}), (2, {"line": 2, "precision": 0, "why": 0})


@pytest.mark.parametrize("steps", [("lock", "release"), ("release", "lock")])
def test_a_score_needs_both_the_release_and_the_closing(ada, instructor, steps):
    getattr(instructor, steps[0])()
    assert seen_by(ada) == WITHHELD
    getattr(instructor, steps[1])()
    assert seen_by(ada) == RELEASED
    assert "A miss costs more" in ada.state()["review"]["why"]["solution"]


def test_a_release_reaches_only_those_for_whom_the_lab_has_closed(ada, starting, ta):
    bo = starting(login="bo")
    bo.save(why="price")
    bo.submit()
    lock_lab(actor=None, lab=ada.lab, seat=ada.seat, now=timezone.now())
    ta.release()
    assert (seen_by(ada), seen_by(bo)) == (RELEASED, WITHHELD)


def test_a_student_cannot_release(ada):
    assert refusal(ada.release()) == refusal(ada.withhold()) == (403, "forbidden")


@pytest.mark.parametrize("is_withheld_again", [False, True])
def test_an_answer_whose_key_was_shown_is_final(ada, instructor, is_withheld_again):
    instructor.lock()
    instructor.release()
    instructor.unlock()
    if is_withheld_again:
        instructor.withhold()
    for response in [ada.save(why="price"), ada.run("why", "price"), ada.run("precision", "0.625")]:
        assert refusal(response) == (409, "final")
    assert ada.save(takeaway="Ask for prices.").status_code == 200


def test_a_draft_that_was_not_handed_in_cannot_be_chosen_once_the_key_is_known(ada, instructor):
    ada.save(why="price")
    instructor.lock()
    instructor.release()
    instructor.unlock()
    assert ada.submit("again").json()["score"] == 2


def test_withholding_hides_scores_until_they_are_released_again(ada, instructor):
    instructor.lock()
    instructor.release()
    instructor.withhold()
    assert seen_by(ada) == WITHHELD
    instructor.release()
    assert seen_by(ada) == RELEASED


def test_a_reopened_lab_does_not_score_guesses_at_keys_that_were_never_shown(room, instructor):
    lab = room.publish(FIRST_LAB.read_text().replace("show_score: submit", ""))
    bo = AtLab(room.seat("bo"), lab)
    bo.save(call="same")
    instructor.lock()
    instructor.release()
    instructor.unlock()
    bo.run("call", "same")
    bo.save(why="price")
    assert bo.submit().json()["score"] is None
    assert seen_by(bo) == WITHHELD
    instructor.lock()
    assert seen_by(bo) == (1, {"line": 0, "precision": 0, "why": 1})


def test_a_required_question_whose_key_was_shown_does_not_block_handing_in(starting, instructor):
    ada = starting()
    for step in (instructor.release, instructor.lock, instructor.unlock):
        step()
    ada.save(takeaway="Written in the extension.")
    assert ada.submit().status_code == 201
