from grading.models import Grade, Submission
from tests.classroom import AtLab, refusal
from tests.files import lab_text


def test_a_required_question_is_named_and_nothing_is_handed_in(past_gate):
    response = past_gate.submit()
    assert refusal(response) == (400, "invalid")
    assert "Why does the cheapest threshold lie below 0.5?" in response.json()["detail"]
    assert not Submission.objects.exists()


def test_a_required_question_behind_a_gate_is_named_by_its_id_alone(student):
    answer = student.submit().json()
    assert answer["required"] == ["why"]
    assert "cheapest" not in answer["detail"]


def test_a_repeated_key_returns_its_own_submission_whatever_has_happened_since(past_gate, instructor):
    past_gate.save(why="rare")
    past_gate.submit("first")
    past_gate.save(why="price")
    past_gate.submit("second")
    instructor.lock()
    again = past_gate.submit("first")
    assert (again.status_code, again.json()["number"], again.json()["score"]) == (200, 1, 0)
    assert Submission.objects.count() == 2


def test_without_a_key_unchanged_work_is_handed_in_once(past_gate):
    past_gate.save(why="price")
    assert [past_gate.submit().status_code for _ in range(2)] == [201, 200]


def test_two_students_may_use_the_same_key(starting):
    for student in (starting(login="ada"), starting(login="bo")):
        student.save(why="price")
        assert student.submit("key").status_code == 201


def test_the_latest_submission_counts_even_where_it_is_worse(past_gate):
    past_gate.save(why="price")
    past_gate.submit()
    past_gate.save(why="rare")
    assert (past_gate.state()["score"], past_gate.state()["changed_since_submitted"]) == (1, True)
    past_gate.submit()
    assert (past_gate.state()["score"], past_gate.state()["changed_since_submitted"]) == (0, False)
    assert [grade.submission.answers["why"] for grade in Grade.objects.oldest_first()] == ["price", "rare"]


def test_a_right_run_scores_though_the_draft_has_changed(past_gate):
    past_gate.run("precision", "0.625")
    past_gate.save(precision="7", why="rare")
    assert past_gate.submit().json()["score"] == 1


def test_a_lab_can_limit_submissions(starting):
    ada = starting("submissions: 2")
    statuses = []
    for why in ("rare", "auc", "price"):
        ada.save(why=why)
        statuses.append(ada.submit().status_code)
    assert statuses == [201, 201, 409]


def test_answers_that_changed_in_another_tab_are_not_handed_in_unseen(past_gate):
    past_gate.save(1, why="rare")
    assert refusal(past_gate.send("POST", "attempt/submissions/", {"base_revision": 1})) == (409, "conflict")
    assert past_gate.send("POST", "attempt/submissions/", {"base_revision": 2}).status_code == 201


def test_a_written_answer_with_points_awaits_marking(room):
    source = lab_text("```text\nid: essay\nprompt: Why?\npoints: 5\n```", front="show_score: submit")
    ada = AtLab(room.seat("ada"), room.publish(source, "essay"))
    assert ada.submit().json()["awaiting_marking"] is False
    ada.save(essay="Because.")
    assert ada.submit().json()["awaiting_marking"] is True
