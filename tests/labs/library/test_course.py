"""What holds for every shipped lab."""

import pytest

from labs import shipped
from labs.blocks.explore import Explore
from labs.blocks.number import Number
from labs.blocks.predict import Predict
from labs.format.check import checked
from labs.format.sources import Sources
from labs.scoring import score
from tests.labs.library.playing import finished

each_lab = pytest.mark.parametrize("slug", shipped.labs())


def test_every_lab_in_the_folder_is_listed():
    assert {file.stem for file in shipped.LIBRARY.glob("*.md")} == set(shipped.labs())


@each_lab
def test_it_passes_every_check_in_every_variant(slug):
    lab = checked(shipped.labs()[slug].source, Sources(folder=shipped.LIBRARY))
    assert len(lab.pool) == {"cheapest-line": 30, "churn-model": 12}.get(slug, 0)
    assert len(lab.source.encode()) < 40_000


@each_lab
def test_it_names_mistakes_gives_hints_and_returns_to_a_prediction(slug):
    lab = shipped.labs()[slug]
    questions = lab.questions.values()
    assert all(question.mistakes for question in questions if isinstance(question, Number))
    assert all(q.id in lab.ladder_for for q in questions if isinstance(q, Explore) and q.goal)
    [call] = (question for question in questions if isinstance(question, Predict))
    assert any(call.id in ids and len(ids) > 1 for ids in lab.reads.values())
    assert sum(bool(question.points) and question.is_marked_by_staff for question in questions) <= 1


@pytest.mark.parametrize(("slug", "question"), [("cheapest-line", "line"), ("churn-model", "precise")])
def test_variants_have_answers_of_their_own_that_earn_full_marks(slug, question):
    works = [finished(slug, seed) for seed in shipped.labs()[slug].pool[:6]]
    assert {score(work).total for work in works} == {works[0].lab.max_score}
    assert len({str(work.answers[question]) for work in works}) > 2
