from dataclasses import replace
from decimal import Decimal

import pytest

from labs.scoring import score, unanswered
from tests.labs.format.authoring import block, play, start

CALL = block("predict", "id: call\nprompt: Which?\noptions: {a: A, b: B}\npoints: 1\nrequired: true")
LINE = block(
    "explore",
    """
    id: line
    controls: {t: {label: T, steps: [1, 2, 3]}}
    show: [{tiles: {T: t}}]
    goal: {when: t == 2, say: Find it}
    points: 2
    """,
)
NUMBER = block(
    "number",
    """
    id: n
    prompt: How much?
    key: 4
    tries: 2
    points: 3
    hints: [{after: 0, say: Free}, {after: 1, say: Cheap, price: 0.25}, {after: 1, say: Dear, price: 1}]
    """,
)
QUIZ = "id: quiz\nprompt: Which?\noptions: {a: A, b: B}\nkey: a\npoints: 1\nrequired: true\n"


def total(work, **drafts):
    return score(replace(work, answers=drafts)).total


def test_a_prediction_scores_for_committing_and_never_from_the_draft():
    work = start(CALL)
    assert (total(work, call="a"), total(play(work, ("call", "b")))) == (0, 1)


def test_a_goal_scores_only_from_a_run_and_stays_met():
    work = start(LINE)
    assert total(work, line={"t": 2}) == 0
    assert total(play(work, ("line", {"t": 2}), ("line", {"t": 3})), line={"t": 3}) == 2


@pytest.mark.parametrize(
    ("runs", "draft", "points"),
    [("", "4", 3), ("1", "4", 3), ("12", "4", 0), ("14", "9", 3), ("4", None, 3), ("", "four", 0), ("1", None, 0)],
)
def test_a_number_scores_if_a_run_was_right_or_its_draft_is_right_with_a_try_left(runs, draft, points):
    assert total(play(start(NUMBER), *(("n", typed) for typed in runs)), n=draft) == points


def test_a_quiz_question_scores_its_draft_until_its_tries_are_used():
    assert total(play(start(block("choice", QUIZ)), ("quiz", "b")), quiz="a") == 1
    assert total(play(start(block("choice", QUIZ)), ("quiz", "a")), quiz="b") == 0
    assert total(play(start(block("choice", QUIZ + "tries: 1")), ("quiz", "b")), quiz="a") == 0


def test_a_written_answer_waits_for_a_person_unless_it_is_blank():
    work = start(block("text", "id: why\nprompt: Why?\npoints: 2"))
    assert score(replace(work, answers={"why": "Because."})).awaiting_marking
    assert score(replace(work, answers={"why": " \n"})).parts == {"why": 0}


@pytest.mark.parametrize(("shown", "points"), [(0, "3"), (1, "3"), (2, "2.75"), (3, "1.75")])
def test_only_priced_hints_that_were_shown_cost_points(shown, points):
    assert total(replace(start(NUMBER), hints={"n": shown}), n="4") == Decimal(points)


def test_hints_never_take_a_score_below_zero():
    assert total(replace(start(NUMBER), hints={"n": 3})) == 0


def test_one_ladder_can_count_the_runs_of_several_blocks():
    carrier = block("choice", QUIZ + "hints: {counts: [line, n], rungs: [{after: 3, say: Look}]}")
    work = play(start(LINE + NUMBER + carrier), ("line", {"t": 1}), ("n", "1"), ("quiz", "a"))
    assert work.runs_counted(work.lab.questions["quiz"]) == 2


def test_a_formula_that_fails_on_one_students_answer_is_left_to_a_person(caplog):
    later = block("number", "id: later\nprompt: And?\nkey: 1 if n.answer > 0 else [1][5]\npoints: 1")
    work = replace(play(start(NUMBER + later), ("n", "-1")), answers={"later": "1"})
    assert score(work).parts["later"] is None
    assert ("A formula failed in 'A test lab'" in caplog.text, "no row 5" in caplog.text) == (True, False)


def test_required_questions_need_an_answer_that_would_be_scored():
    work = start(CALL + block("choice", QUIZ))

    def missing(work, **drafts):
        return [question.id for question in unanswered(replace(work, answers=drafts))]

    assert missing(work, call="a", quiz="a") == ["call"]
    assert missing(play(work, ("call", "a"), ("quiz", "a"))) == ["quiz"]
    assert missing(play(work, ("call", "a")), quiz="b") == []


def test_nothing_below_a_shut_gate_is_visible_or_scores():
    work = start(LINE + block("gate", "id: door\nneeds: [line]") + NUMBER)
    assert ([shown.id for shown in work.visible], total(work, n="4")) == (["line", "door"], 0)
    work = play(work, ("line", {"t": 1}))
    assert ([shown.id for shown in work.visible], total(work, n="4")) == (["line", "n"], 3)


def test_a_gate_opens_when_its_condition_holds_and_stays_open():
    work = play(start(LINE + block("gate", "when: line.recorded.t == 2")), ("line", {"t": 1}))
    assert work.gates_passed == 0
    assert play(work, ("line", {"t": 2}), ("line", {"t": 3})).gates_passed == 1


def test_gates_open_in_order():
    work = play(
        start(CALL + LINE + block("gate", "needs: [call]") + block("gate", "needs: [line]")), ("line", {"t": 1})
    )
    assert (work.gates_passed, play(work, ("call", "a")).gates_passed) == (0, 2)


def test_either_side_of_an_or_opens_a_gate_while_the_other_is_unanswered():
    work = start(LINE + NUMBER + block("gate", "when: n.answer == 4 or line.met"))
    assert [play(work, ("line", {"t": t})).gates_passed for t in (1, 2)] == [0, 1]


def test_a_block_waits_for_what_it_reads_directly_or_not_and_refreshes_with_it():
    echo = block("number", "id: echo\nprompt: Double it\nkey: 2 * line.recorded.t")
    work = start(LINE + echo + "{echo.answer}")
    last = work.lab.blocks["part-2"]
    assert {question.id for question in work.waits_for(last)} == {"line", "echo"}
    one = play(work, ("line", {"t": 1}), ("echo", "2"))
    assert not one.waits_for(last)
    assert one.fingerprint(last) != play(one, ("line", {"t": 3})).fingerprint(last)
