import pytest

from labs.models import Run
from tests.classroom import AtLab, refusal
from tests.files import ROOT, lab_text

HALF = lab_text(
    "```number\nid: half\nprompt: Half of one?\nkey: 0.5\ntries: 1\npoints: 3\n```", front="show_score: submit"
)
DEPENDENT = """
```number
id: first
prompt: Any number?
key: 2
```

```number
id: second
prompt: Twelve over it?
key: 12 / first.answer
tolerance: 0.01
tries: 3
```
"""


@pytest.fixture
def one_try(room):
    return AtLab(room.seat("ada"), room.publish(HALF, "half"))


def outcome(response):
    return tuple(response.json()[field] for field in ("result", "runs", "counted"))


@pytest.mark.parametrize("typed", [".5", "0.5", "0.50", "+0.5", "5e-1", "  0.5 ", "0,5", "50%", "1/2", 0.5])
def test_a_number_is_right_however_it_is_typed(one_try, typed):
    assert outcome(one_try.run("half", typed)) == ("right", 1, True)


@pytest.mark.parametrize("typed", ["", "half", "0.5.5", "nan", "1e999", "1/0"])
def test_an_unreadable_answer_gets_a_format_message_and_costs_no_try(one_try, typed):
    response = one_try.run("half", typed)
    assert outcome(response) == ("unreadable", 0, False)
    assert "Enter one number" in response.json()["feedback"]
    assert one_try.state()["answers"] == {"half": typed}
    assert outcome(one_try.run("half", "0.5")) == ("right", 1, True)


def test_the_same_number_in_another_spelling_is_no_new_run(past_gate):
    assert outcome(past_gate.run("precision", "0.5")) == ("wrong", 1, True)
    assert outcome(past_gate.run("precision", "1")) == ("wrong", 2, True)
    assert outcome(past_gate.run("precision", "50%")) == ("wrong", 2, False)
    assert past_gate.state()["answers"]["precision"] == "50%"


def test_a_named_mistake_gets_its_own_message(past_gate):
    assert "That is the recall." in past_gate.run("precision", "1").json()["feedback"]


def test_a_second_tab_gets_no_second_try_and_is_told_why(one_try):
    assert outcome(one_try.run("half", "5", base_revision=0)) == ("wrong", 1, True)
    second = one_try.run("half", "0.5", base_revision=0)
    assert refusal(second) == (409, "final")
    assert "another tab" in second.json()["detail"]
    one_try.save(half="0.5")
    assert one_try.submit().json()["score"] == 0


def test_a_prediction_is_final_but_sending_it_again_is_harmless(past_gate):
    assert outcome(past_gate.run("call", "other")) == ("recorded", 1, False)
    for response in [past_gate.run("call", "same"), past_gate.save(call="same"), past_gate.save(call=None)]:
        assert refusal(response) == (409, "final")
    assert past_gate.state()["answers"] == {"call": "other"}


def test_a_quiz_question_is_only_recorded(past_gate):
    right, wrong = past_gate.run("why", "price").json(), past_gate.run("why", "rare").json()
    assert (right["result"], right["feedback"]) == (wrong["result"], wrong["feedback"])
    assert right["result"] == "recorded"


def test_a_met_goal_stays_met_wherever_the_slider_goes(past_gate):
    past_gate.run("line", {"t": 0.4})
    past_gate.run("line", {"t": 0.9})
    past_gate.save(line={"t": 1}, why="rare")
    assert past_gate.submit().json()["score"] == 2


def test_a_position_that_was_only_saved_meets_no_goal(past_gate):
    past_gate.save(line={"t": 0.4}, why="rare")
    assert past_gate.submit().json()["score"] == 0


def test_a_run_that_conflicts_costs_no_try(one_try):
    one_try.save(0, half="0.5")
    assert refusal(one_try.run("half", "7", base_revision=0)) == (409, "conflict")
    assert not Run.objects.exists()


def test_a_run_takes_a_revision_even_where_another_tab_saved_its_value(student):
    student.save(0, call="other")
    assert student.run("call", "other", base_revision=0).json()["revision"] == 2


def test_all_behind_a_gate_is_forbidden(student):
    frames = student.send("GET", "attempt/frames/?block=line")
    for response in [student.save(why="price"), student.run("precision", "1"), student.hint("line"), frames]:
        assert refusal(response) == (403, "forbidden")


def test_a_block_waits_for_the_answer_that_it_reads_and_follows_it(room):
    ada = AtLab(room.seat("ada"), room.publish(lab_text(DEPENDENT), "dependent"))
    assert refusal(ada.run("second", "4")) == (403, "forbidden")
    ada.run("first", "2")
    assert outcome(ada.run("second", "4")) == ("wrong", 1, True)
    ada.run("first", "3")
    assert outcome(ada.run("second", "4")) == ("right", 2, True)


def test_a_key_that_fails_on_one_students_answer_costs_no_try(room):
    ada = AtLab(room.seat("ada"), room.publish(lab_text(DEPENDENT), "dependent"))
    ada.run("first", "0")
    response = ada.run("second", "4")
    assert refusal(response) == (400, "invalid")
    assert "tell your instructor" in response.json()["detail"]
    assert ada.block("second")["tries_left"] == 3


def test_going_back_to_an_earlier_position_is_no_run_but_later_blocks_follow_it(room):
    ada = AtLab(room.seat("ada"), room.publish((ROOT / "tests/data/controls.md").read_text(), "controls"))
    narrow, wide = ({"a": a, "b": 3, "scale": 1, "shape": "oblong", "twice": False} for a in (2, 10))
    answers = [ada.run("box", value).json() for value in (narrow, wide, narrow)]
    assert [(answer["runs"], answer["counted"]) for answer in answers] == [(1, True), (2, True), (2, False)]
    assert ada.block("doubled")["prompt"].endswith("recorded, 6?")
    assert ada.run("doubled", "12").json()["result"] == "right"
