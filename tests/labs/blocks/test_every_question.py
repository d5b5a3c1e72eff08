"""Rules that hold for every type of question. SECRET marks all that a student must earn."""

import json

import pytest

from courseware.refusals import Invalid
from labs.blocks import BLOCKS
from labs.blocks.base import Question
from labs.work import Work
from tests.labs.format.authoring import block, evaluate, public, start

COMMON = "id: q\nprompt: Well?\nhints: [{after: 1, say: SECRET}]\n"
OPTIONS = "options: {a: {label: A, say: SECRET}, b: {label: B, say: SECRET}, c: C}\n"
EXPLORE = "controls: {t: {label: T, steps: [1, 2, 3]}}\nshow: [{tiles: {T: t}}]\n"
NUMBER = "key: KEY\nexplain: SECRET\nmistakes: [{key: KEY + 1, say: SECRET}]\npoints: 1\n"
# The type, its settings, two keys that could fill them in, and the results that its samples cover.
EXAMPLES = {
    "predict": ("predict", OPTIONS + "verdicts: [{say: SECRET KEY}]", "12", "recorded"),
    "quick check": ("choice", OPTIONS + "key: KEY\nexplain: SECRET", "ab", "right wrong"),
    "several": ("choice", OPTIONS + "several: true\nkey: [KEY, c]", "ab", "right wrong unreadable"),
    "computed": ("choice", OPTIONS + "key: {formula: '\"KEY\"'}", "ab", "right wrong"),
    "quiz": ("choice", OPTIONS + "key: KEY\nexplain: SECRET\npoints: 1", "ab", "recorded"),
    "poll": ("choice", OPTIONS + "explain: SECRET KEY", "12", "recorded"),
    "number": ("number", NUMBER, "37", "right wrong unreadable"),
    "estimate": ("number", NUMBER + "whole: true\ntolerance: 0.5", ["2.4", "7.4"], "right wrong unreadable"),
    "tiny": ("number", NUMBER + "tolerance: 1e-11", ["1e-7 / 3", "2e-9"], "right wrong unreadable"),
    "goal": ("explore", EXPLORE + "goal: {when: t == KEY, say: Go}\npoints: 1", "23", "right wrong"),
    "free": ("explore", EXPLORE + "let: {unseen: KEY}", "23", "recorded"),
    "job": ("simulate", EXPLORE + "job: bootstrap_mean\ninputs: {values: '[t, KEY]'}", "23", "recorded"),
    "grid": (
        "choice",
        "options: {a: A, b: B}\nrows: {x: {label: X, key: KEY, say: SECRET}, y: {label: Y, key: a}}",
        "ab",
        "right wrong unreadable",
    ),
    "grid quiz": (
        "choice",
        "options: {a: A, b: B}\nrows: [x, y]\nkey: {formula: '\"KEY\"'}\npoints: 1",
        "ab",
        "recorded unreadable",
    ),
    "reasoned": ("choice", OPTIONS + "reasoning: Why?\nkey: KEY", "ab", "right wrong unreadable"),
    "reasoned, marked": (
        "choice",
        OPTIONS + "reasoning: Why?\nexplain: SECRET KEY\npoints: 1",
        "12",
        "recorded unreadable",
    ),
    "look": ("sealed", EXPLORE + "table: d\nlet: {found: sum(sealed.x) + KEY}", "23", "recorded"),
    "card": (
        "modelcard",
        "title: T\nlet: {unseen: KEY}\nitems: {x: {title: X, write: W, closes: [Q]}}\npoints: 1",
        "23",
        "recorded unreadable",
    ),
    "text": ("text", "let: {unseen: KEY}\npoints: 1", "23", "recorded unreadable"),
}
each_example = pytest.mark.parametrize("name", EXAMPLES)


def opened(name, which=0):
    kind, settings, keys, _ = EXAMPLES[name]
    work = start(block(kind, COMMON + settings.replace("KEY", keys[which])), "data: {d: {x: [1, 2], seal: 0.5}}")
    question = work.lab.questions["q"]
    return work, question, work.scope(question)


def test_every_registered_question_type_has_an_example():
    kinds = {kind for kind, registered in BLOCKS.items() if issubclass(registered, Question)}
    # Those two have no runs, and are in test_notebooks.py.
    assert {kind for kind, *_ in EXAMPLES.values()} | {"notebook", "answer"} == kinds


@each_example
def test_each_sample_gets_its_known_result(name):
    work, question, scope = opened(name)
    samples = question.samples(scope)
    assert {sample.result for sample in samples} == set(EXAMPLES[name][3].split())
    assert [evaluate(work, "q", sample.value).result for sample in samples] == [sample.result for sample in samples]


@each_example
def test_a_run_is_the_same_after_storage_and_differs_from_other_runs(name):
    work, question, scope = opened(name)
    runs = [evaluate(work, "q", sample.value) for sample in question.samples(scope)]
    assert [evaluate(work, "q", json.loads(json.dumps(run.value))) for run in runs] == runs
    assert len({run.identity for run in runs}) == len(runs)


@each_example
def test_the_best_sample_finishes_the_question(name):
    work, question, scope = opened(name)
    run = evaluate(work, "q", question.samples(scope)[0].value)
    assert (question.status(None, []).tone, question.is_answered(None, [])) == ("plain", False)
    assert (question.status(run.value, [run]).tone, question.is_answered(run.value, [run])) == ("good", True)
    assert question.describe(run.value, scope)
    assert question.response([run], Work(work.lab, runs=[run]).scope(question)).tone != "bad"
    if question.points:
        assert question.earns(None, [], scope) == 0
        assert question.earns(run.value, [run], scope) in (1, None)


@each_example
def test_the_public_view_holds_no_secret_and_is_the_same_whatever_the_key(name):
    first, second = (json.dumps(public(opened(name, which)[0], "q"), allow_nan=False) for which in (0, 1))
    assert "SECRET" not in first
    assert first == second


@each_example
@pytest.mark.parametrize(
    "value", [None, True, {"a": 1}, [["a"]], {"t": [1]}, "a\0", "\ud800", "a" * 20_001], ids=range(8)
)
def test_a_value_of_the_wrong_shape_is_refused(name, value):
    with pytest.raises(Invalid):
        opened(name)[1].clean(value)
