import pytest

from labs.models import HintReveal
from tests.classroom import AtLab, refusal
from tests.files import CHEAPEST_LINE, lab_text

PRICED = """
```number
id: sum
prompt: Two and two?
key: 4
points: 3
hints:
  - {after: 0, say: Count on your fingers., price: 0.5}
  - {after: 0, say: It is four., price: 3}
```
"""


def record(student, *thresholds):
    for t in thresholds:
        assert student.run("line", {"t": t}).status_code == 200


@pytest.fixture
def paying(room):
    return AtLab(room.seat("ada"), room.publish(lab_text(PRICED, front="show_score: submit"), "priced"))


def test_rungs_open_by_the_count_of_different_runs(past_gate):
    record(past_gate, 0.5, 0.5, 0.5)
    assert past_gate.hint("line").json()["detail"] == "The next hint opens after 1 more run."
    record(past_gate, 0.6)
    assert past_gate.hint("line").json()["rung"] == 1
    assert past_gate.hint("line").json()["detail"] == "The next hint opens after 2 more runs."
    record(past_gate, 0.7, 0.8)
    assert past_gate.hint("line").json()["text"] == "Find the damaged parcel with the lowest score."
    assert refusal(past_gate.hint("line")) == (403, "forbidden")


def test_open_rungs_are_shown_only_when_asked_for_and_in_order(past_gate):
    record(past_gate, 0.5, 0.6, 0.7, 0.8)
    assert [(rung["open"], rung["text"]) for rung in past_gate.block("line")["hints"]["rungs"]] == [(True, None)] * 2
    assert refusal(past_gate.hint("line", rung=2)) == (403, "forbidden")
    assert [past_gate.hint("line", rung=1).json()["rung"] for _ in range(2)] == [1, 1]
    assert HintReveal.objects.count() == 1


def test_saves_and_other_blocks_runs_open_no_rung(past_gate):
    for t in (0.1, 0.2, 0.3):
        past_gate.save(line={"t": t})
        past_gate.run("precision", str(t))
    assert refusal(past_gate.hint("line")) == refusal(past_gate.hint("precision")) == (403, "forbidden")


def test_a_shared_ladder_counts_the_runs_of_all_its_blocks(room):
    ada = AtLab(room.seat("ada"), room.publish(CHEAPEST_LINE.read_text(), "cheapest-line"))
    ada.run("call", "over")
    record(ada, 0.1)
    ada.run("missed", "1")
    ada.run("bill", "no idea")
    assert refusal(ada.hint("line")) == (403, "forbidden")
    ada.run("reason", "fewer")
    assert ada.hint("bill").json()["text"].startswith("How many good customers")
    assert ada.block("line")["hints"]["shown"] == 1
    assert ada.hint("line").json()["detail"] == "The next hint opens after 2 more runs."


def test_a_price_shows_first_and_is_paid_once(paying):
    assert [rung["price"] for rung in paying.block("sum")["hints"]["rungs"]] == [0.5, 3]
    paying.hint("sum", rung=1)
    paying.hint("sum", rung=1)
    paying.run("sum", "4")
    assert paying.submit().json()["score"] == 2.5


def test_hints_never_take_a_score_below_zero(paying):
    paying.hint("sum")
    paying.hint("sum")
    paying.run("sum", "4")
    assert paying.submit().json()["score"] == 0


def test_a_hint_after_handing_in_leaves_that_score_alone(paying):
    paying.run("sum", "4")
    paying.submit()
    paying.hint("sum")
    assert paying.state()["score"] == 3
