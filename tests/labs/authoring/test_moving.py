"""Moving keeps every answer whose block still exists, deletes nothing, and never changes a student's data."""

from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labs.models import Run
from labs.moving import move_attempts
from tests.classroom import AtLab
from tests.files import FIRST_LAB, lab_text
from tests.grading.term import errand, grade, quiz
from tests.labs.authoring.author import Author

SOURCE = FIRST_LAB.read_text()


def number(id, key, more=""):
    return f"```number\nid: {id}\nprompt: {id}?\nkey: {key}\npoints: 1\n{more}```\n\n"


def on_data(column, body, more=""):
    return lab_text(body, f"show_score: submit\ndata:\n  t: {{x: {column}{more}}}")


def begin(room, source):
    return AtLab(room.seat("ada"), room.publish(source, "lab"))


def move(room, source):
    return move_attempts(actor=None, version=room.publish(source, "lab").version, now=timezone.now())


def test_the_instructor_chooses_and_those_who_handed_in_stay(room, lab, author, past_gate):
    done = AtLab(room.seat("done"), lab)
    done.run("call", "other")
    done.save(why="price")
    assert done.submit().status_code == 201
    review = author.review(SOURCE + "More.\n")
    assert ("1 student is part-way" in review.text, "1 student has handed in" in review.text) == (True, True)
    assert "required" in review.confirm()
    review.confirm(moves="no")
    assert past_gate.state()["version"] == 1
    assert "moved to it: 1" in author.review(restore=2).confirm(moves="yes")
    assert [(one.state()["version"], one.state()["answers"]["call"]) for one in (past_gate, done)] == [
        (2, "other"),
        (1, "other"),
    ]
    assert past_gate.run("call", "same").status_code == 409


def test_tries_are_judged_by_the_new_key_and_still_count(room, instructor):
    ada = begin(room, lab_text(number("a", 1, "tries: 2\n"), "show_score: submit"))
    ada.run("a", "5")
    fixed = lab_text(number("a", 5, "tries: 2\n"), "show_score: submit")
    assert "1 student would see a try at <code>a</code>" in Author(instructor.seat, "lab").review(fixed).text
    move(room, fixed)
    assert (ada.block("a")["result"], ada.block("a")["tries_left"], ada.submit().json()["score"]) == ("right", 1, 1)
    assert list(Run.objects.order_by("id").values_list("result", "is_copy")) == [("wrong", False), ("right", True)]


def test_the_answer_to_a_removed_question_comes_back_with_it(room):
    both = lab_text(number("a", 1) + number("b", 2))
    ada = begin(room, both)
    ada.run("a", "1")
    ada.run("b", "2")
    assert move(room, lab_text(number("b", 2))).set_aside == {"a": 1}
    assert ada.state()["answers"] == {"b": "2"}
    ada.run("b", "3")
    move(room, both)
    assert (ada.state()["answers"], ada.block("a")["result"], ada.block("b")["runs"]) == (
        {"a": "1", "b": "3"},
        "right",
        2,
    )


def test_what_was_being_typed_as_its_question_went_is_kept_and_blocks_nothing(room):
    ada = begin(room, quiz(essay=5))
    revision = ada.save(a="1").json()["revision"]
    move(room, quiz())
    assert ada.save(revision, essay="Half a thought", b="2").status_code == 200
    assert ada.save(stranger="1").status_code == 400
    move(room, quiz(essay=4))
    assert ada.state()["answers"] == {"a": "1", "b": "2", "essay": "Half a thought"}


def test_a_student_keeps_their_data_through_moves_and_a_regrade(room, instructor):
    ada = begin(room, on_data([1, 2], number("a", "sum(t.x)")))
    ada.run("a", "3")
    assert move(room, on_data([10, 20], number("a", "sum(t.x)") + number("b", "max(t.x)"))).own_data == 1
    move(room, lab_text(number("c", 0)))
    move(room, on_data([10, 20], number("a", "sum(t.x)") + number("b", "min(t.x)")))
    assert ada.client.get(ada.page_url + "data/t.csv").content.split()[1:] == [b"1", b"2"]
    ada.run("b", "2")
    assert ada.submit().json()["score"] == 1
    lab = room.publish(on_data([10, 20], number("a", "sum(t.x)") + number("b", "max(t.x)")), "lab")
    errand(instructor.client, ada.page_url + "regrade/", apply=lab.version_id)
    assert grade(ada.seat, lab) == "2 of 2"
    assert AtLab(room.seat("new"), lab).run("a", "30").json()["result"] == "right"


def test_a_student_keeps_their_variant_when_the_pool_changes(room):
    ada = begin(room, lab_text(number("a", "seed"), "variants: 3"))
    ada.run("a", "99")
    seed = ada.seat.attempts.get().seed
    move(room, lab_text(number("a", "seed"), "variants: {count: 3, requires: [seed == 0 or seed > 50]}"))
    assert (ada.state()["version"], ada.run("a", str(seed)).json()["result"]) == (2, "right")


def test_a_text_that_fails_on_a_students_data_leaves_them_where_they_are(room):
    ada = begin(room, on_data([1, 2], number("a", "sum(t.x)")))
    ada.run("a", "3")
    [reason] = move(room, on_data([1, 2], number("a", "sum(t.y)"), ", y: [3, 4]")).held_back
    assert ("Unknown column `y`" in reason, ada.state()["version"]) == (True, 1)


def test_moving_gives_no_look_at_sealed_rows_back(room):
    def source(steps, title="Mean"):
        controls = f"controls: {{k: {{label: K, steps: {steps}}}}}\nshow: [{{tiles: {{{title}: mean(sealed.x) * k}}}}]"
        return on_data([1, 2, 3, 4], f"```sealed\nid: look\ntable: t\n{controls}\n```", ", seal: 0.5")

    ada = begin(room, source([1, 2]))
    ada.run("look", {"k": 2})
    assert move(room, source([1, 2], "Average")).moved == 1
    assert ada.run("look", {"k": 1}).status_code == 409
    assert (move(room, source([1, 3])).moved, ada.run("look", {"k": 1}).status_code) == (0, 409)


def test_a_hint_that_was_read_stays_open_unless_its_price_rose(room):
    def source(price):
        return lab_text(number("a", 1, f"hints: [{{after: 1, say: H, price: {price}}}]\n"))

    ada = begin(room, source(0.5))
    ada.run("a", "7")
    ada.hint("a")
    shown = [(move(room, source(price)), ada.block("a")["hints"]["shown"])[1] for price in (0.25, 1)]
    assert shown == [1, 0]


def test_moving_again_changes_nothing_and_staff_pages_show_the_moved_work(room, instructor):
    ada = begin(room, quiz())
    ada.run("a", "1")
    assert [move(room, quiz(first=2)).moved for _ in range(2)] == [1, 0]
    record = instructor.client.get(f"{ada.page_url}students/{ada.seat.pk}/")
    assert [step[-1] for step in record.context["replay"]] == ["Wrong"]
    assert instructor.client.get(f"{ada.page_url}class/").context["tally"].right["a"] == 0
    assert instructor.client.get(f"/admin/labs/attempt/{ada.seat.attempts.get().pk}/change/").status_code == 200


KINDS = {
    "number": ("key: 1", "7"),
    "text": ("", "Words"),
    "choice": ("options: {a: A, b: B}", "b"),
}
LABS = st.dictionaries(st.sampled_from("pqr"), st.sampled_from(list(KINDS)), min_size=1)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(versions=st.lists(LABS, min_size=2, max_size=4))
def test_after_any_edits_going_back_gives_every_answer_back(room, versions):
    def source(n, blocks):
        fences = (f"```{kind}\nid: {id}\nprompt: Q\n{KINDS[kind][0]}\n```" for id, kind in blocks.items())
        return lab_text("\n\n".join([f"Edition {n}.", *fences]))

    slug = f"lab-{room.course.labs.count()}"
    ada = AtLab(room.seat(slug), room.publish(source(0, versions[0]), slug))
    ada.save(**(answers := {id: KINDS[kind][1] for id, kind in versions[0].items()}))
    for n, blocks in enumerate([*versions[1:], versions[0]], 1):
        move_attempts(actor=None, version=room.publish(source(n, blocks), slug).version, now=timezone.now())
        assert ada.state()["answers"] == {id: answers[id] for id in answers if blocks.get(id) == versions[0][id]}
