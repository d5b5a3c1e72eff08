"""The shipped labs, worked through with no database."""

from functools import cache

import pytest

from labs import shipped
from labs.work import Work
from tests.labs.format.authoring import play


def finish(lab):
    """The work of a student who gives every question its best answer."""
    work = Work(lab)
    for id, question in lab.questions.items():
        best = question.samples(work.scope(question))[0].value
        work = play(Work(lab, {**work.answers, id: best}, work.runs, gates_passed=work.gates_passed), (id, best))
    return work


@cache
def finished(slug, seed=0):
    return finish(shipped.labs()[slug].variant(seed))


def names_at(work, id, **controls):
    """What a block's formulas hold at a setting. Controls that are not given stay at their start."""
    block = work.lab.questions[id]
    bench = block.bench(work.scope(block))
    return bench.at(block.setting_of(bench.values(bench.start) | controls)).scope.names


def result_of(work, id):
    return work.runs_of(id)[-1].output()


def assert_matrix(m, expected):
    for name in expected.keys() & {"tp", "fp", "fn", "tn", "accuracy", "precision", "recall", "fpr", "f1"}:
        wanted = float("nan") if expected[name] is None else expected[name]
        assert getattr(m, name) == pytest.approx(wanted, nan_ok=True), name
