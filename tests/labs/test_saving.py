import itertools

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.classroom import AtLab, refusal


def test_changes_to_different_fields_merge(past_gate):
    past_gate.save(1, why="price")
    assert past_gate.save(1, takeaway="B").json() == {"revision": 3, "changed": {"why": "price", "takeaway": "B"}}
    assert past_gate.state()["answers"] == {"call": "other", "why": "price", "takeaway": "B"}


def test_a_conflict_shows_both_values_and_saves_nothing(past_gate):
    past_gate.save(1, takeaway="From the phone")
    response = past_gate.save(1, takeaway="From the laptop", why="price")
    assert refusal(response) == (409, "conflict")
    assert response.json()["conflicts"] == {"takeaway": {"yours": "From the laptop", "saved": "From the phone"}}
    assert past_gate.state()["answers"] == {"call": "other", "takeaway": "From the phone"}
    assert past_gate.save(response.json()["revision"], takeaway="From the laptop").status_code == 200


def test_sending_a_save_twice_is_harmless(past_gate):
    first, second = past_gate.save(1, why="price"), past_gate.save(1, why="price")
    assert first.json() == second.json() == {"revision": 2, "changed": {"why": "price"}}


def test_a_late_save_does_not_bring_old_text_back(past_gate):
    past_gate.save(1, takeaway="B")
    assert past_gate.save(1, takeaway="A").status_code == 409
    assert past_gate.state()["answers"]["takeaway"] == "B"


def test_a_late_save_does_not_change_what_was_handed_in(past_gate):
    past_gate.save(1, why="price")
    past_gate.submit()
    assert past_gate.save(1, why="rare").status_code == 409
    state = past_gate.state()
    assert (state["answers"]["why"], state["score"], state["changed_since_submitted"]) == ("price", 1, False)


def test_a_late_save_loses_to_a_change_back_to_the_saved_value(past_gate):
    past_gate.save(1, takeaway="B")
    past_gate.save(2, takeaway="B")
    assert past_gate.save(2, takeaway="A").status_code == 409


def test_null_clears_an_answer_and_a_late_save_does_not_restore_it(past_gate):
    past_gate.save(1, takeaway="A")
    past_gate.save(2, takeaway=None)
    assert past_gate.save(1, takeaway="A").json()["conflicts"] == {"takeaway": {"yours": "A", "saved": None}}
    assert past_gate.state()["answers"] == {"call": "other"}


def test_text_comes_back_exactly_as_typed(past_gate):
    typed = "  王 🙂 <b>O'Brien</b>\r\n\u2028\t"
    past_gate.save(takeaway=typed, precision=" 0,50 ")
    assert past_gate.state()["answers"] == {"call": "other", "takeaway": typed, "precision": " 0,50 "}


def test_a_saved_prediction_opens_no_gate(student):
    student.save(call="other")
    assert refusal(student.save(why="price")) == (403, "forbidden")


FIELDS = st.dictionaries(st.sampled_from(["takeaway", "precision"]), st.sampled_from(["A", "B", None]), min_size=1)
LOGINS = (f"student-{number}" for number in itertools.count())


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(0, 3), FIELDS), max_size=10))
def test_an_acknowledged_answer_is_replaced_only_by_someone_who_has_seen_it(room, lab, saves):
    """Each save is based on a state up to three writes old, as from another tab or a slow network."""
    student = AtLab(room.seat(next(LOGINS)), lab)
    student.run("call", "other")
    kept, written_at, revision = {}, {}, 1
    for age, answers in saves:
        base = max(revision - age, 1)
        unseen = {id for id in answers if written_at.get(id, 0) > base}
        clashes = {id for id in unseen if answers[id] != kept[id]}
        response = student.save(base, **answers)
        assert response.status_code == (409 if clashes else 200)
        assert set(response.json().get("conflicts", ())) == clashes
        if not clashes:
            revision = response.json()["revision"]
            kept |= answers
            written_at |= dict.fromkeys(answers.keys() - unseen, revision)
    assert student.state()["answers"] == {"call": "other"} | {id: value for id, value in kept.items() if value}
