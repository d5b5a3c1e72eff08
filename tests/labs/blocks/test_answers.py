import pytest

from labs.format.text import plain
from tests.labs.format.authoring import block, evaluate, play, public, start

OPTIONS = "id: c\nprompt: Which?\noptions: {a: A, b: {label: B, say: Not B.}, c: C}\nexplain: Because.\n"


def number(settings):
    return start(block("number", f"id: n\nprompt: How much?\n{settings}"))


def test_every_spelling_of_a_number_is_right_and_the_same_run():
    work = number("key: 0.5")
    runs = [evaluate(work, "n", typed) for typed in (".5", "0.5", "0.50", "+0.5", "5e-1", " 0.5 ", "0,5", "50%", 0.5)]
    assert {(run.result, run.identity) for run in runs} == {("right", "0.5")}


@pytest.mark.parametrize(
    ("settings", "typed", "result"),
    [
        ("key: 0.625\ntolerance: 0.005", "0.63", "right"),
        ("key: 0.625\ntolerance: 0.005", "0.62", "right"),
        ("key: 0.625\ntolerance: 0.005", "0.6301", "wrong"),
        ("key: 0.1 + 0.2", "0.3", "right"),
        ("key: 0.1 + 0.2 - 0.3", "0", "right"),
        ("key: 1250", "1,250", "right"),
        ("key: 1.25", "1,250", "right"),
        ("key: 5", "0,5", "wrong"),
        ("key: 32\nwhole: true", "32.0", "right"),
        ("key: 32\nwhole: true", "32.4", "unreadable"),
        ("key: 32", "32 or 33", "unreadable"),
    ],
)
def test_a_number_is_judged_by_its_tolerance(settings, typed, result):
    assert evaluate(number(settings), "n", typed).result == result


def test_a_wrong_number_gets_its_named_mistake_or_how_it_was_read_and_no_explanation():
    work = number("key: 4\nexplain: Because.\nmistakes: [{key: 2, say: Half.}]")
    said = [plain(evaluate(work, "n", typed).feedback) for typed in ("2", "3,5", "4")]
    assert said == ["Not right. Half.", "Not right. We read your answer as 3.5.", "Right. Because."]


def test_a_small_key_keeps_its_digits_in_the_solution():
    work = number("key: 2.5e-8")
    assert "2.5e-08" in work.lab.questions["n"].solution(work.lab.scope)


def test_a_quick_check_explains_at_once_unless_the_wrong_option_has_a_reply():
    work = start(block("choice", OPTIONS + "key: a"))
    said = [plain(evaluate(work, "c", id).feedback) for id in "abc"]
    assert said == ["Right. Because.", "Not right. Not B.", "Not right. Because."]


def test_a_quiz_question_answers_every_option_alike():
    work = start(block("choice", OPTIONS + "key: a\npoints: 1"))
    question, runs = work.lab.questions["c"], [evaluate(work, "c", id) for id in "abc"]
    assert len({(run.result, run.feedback, question.status(run.value, [run])) for run in runs}) == 1


def test_several_options_must_match_the_key_exactly_in_any_order():
    work = start(block("choice", OPTIONS + "several: true\nkey: [c, a]"))
    results = [evaluate(work, "c", list(picked)).result for picked in ("ac", "cac", "a", "abc", "")]
    assert results == ["right", "right", "wrong", "wrong", "unreadable"]


def test_a_key_can_follow_an_earlier_answer():
    key = 'key: {formula: \'"a" if n.answer > 4 else "c"\'}'
    work = start(block("number", "id: n\nprompt: How much?\nkey: 4") + block("choice", OPTIONS + key))
    assert evaluate(play(work, ("n", "5")), "c", "a").result == "right"
    assert evaluate(play(work, ("n", "5"), ("n", "4")), "c", "a").result == "wrong"


def test_a_predictions_verdict_waits_for_the_students_own_result():
    verdicts = "verdicts: [{when: n.answer > 4, tone: good, say: High.}, {tone: warn, say: Low.}]"
    call = block("predict", f"id: call\nprompt: Which?\noptions: {{a: A, b: B}}\n{verdicts}")
    work = play(start(call + block("number", "id: n\nprompt: How much?\nkey: 4")), ("call", "a"))

    def response(work):
        question = work.lab.questions["call"]
        return question.response(work.runs_of("call"), work.scope(question))

    assert response(work) == ("plain", "")
    assert response(play(work, ("n", "5"))) == ("good", "High.")


def test_a_checklist_shows_before_its_blocks_are_answered_and_follows_them():
    items = "id: list\nitems: [{say: Get it, when: n.right, note: 'Last: {n.answer}'}]\ndone: Done."
    work = start(block("number", "id: n\nprompt: How much?\nkey: 4") + block("checklist", items))
    views = [public(state, "list") for state in (work, play(work, ("n", "5")), play(work, ("n", "4")))]
    assert [(view["items"][0]["met"], view["items"][0]["note"], view["done"]) for view in views] == [
        (False, "", ""),
        (False, "Last: 5", ""),
        (True, "Last: 4", "Done."),
    ]
