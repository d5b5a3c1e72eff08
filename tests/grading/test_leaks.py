"""Every secret in this lab is a word that occurs nowhere else, so a leak by any route shows."""

import re

import pytest

from tests.classroom import AtLab
from tests.files import lab_text

LAB = """
```predict
id: call
prompt: Which?
options:
  a: {label: This, say: SECRETreplyA}
  b: {label: That, say: SECRETreplyB}
verdicts:
  - {when: dial.met, say: SECRETverdict}
  - {say: Not met.}
```

```gate
needs: [call]
```

## SECRETheading

SECRETprose

```explore
id: dial
title: SECRETdial
controls:
  t: {label: SECRETcontrol, min: 0, max: 3, step: 1}
show:
  - tiles: {Twice: 2 * t}
verdicts:
  - {say: "SECRETframe {t}"}
goal: {when: t == 3, say: SECRETgoal}
hints:
  - {after: 1, say: SECRETfirsthint}
  - {after: 2, say: SECRETsecondhint}
```

```number
id: solved
prompt: SECRETsolved
key: 3
mistakes:
  - {key: 4, say: SECRETmistake}
  - {key: 5, say: SECRETothermistake}
explain: SECRETworking
```

```number
id: unsolved
prompt: Which number?
key: 731 * 1000 + 597
explain: SECRETnumberkey
points: 1
```

```gate
when: dial.met
```

```choice
id: quiz
prompt: SECRETquiz
options:
  a: SECREToption
  b: Another
key: a
explain: SECRETquizkey
points: 1
required: true
```
"""
SECRET = re.compile(r"SECRET([A-Za-z]+)|(731,?597)")
BEHIND_FIRST_GATE = {"heading", "prose", "dial", "control", "frame", "goal", "solved"}


def secrets_in(*responses):
    found = (match for response in responses for match in SECRET.findall(response.content.decode()))
    return {word or "number" for word, _ in found}


def within_reach(student):
    """The secrets in every page and answer that changes nothing, refusals included."""
    responses = [student.page(), student.client.get("/courses/ml/"), student.client.get("/"), student.attempt()]
    assert {response.status_code for response in responses} == {200}
    responses += [student.send("GET", "attempt/pulse/"), student.client.get("/api/v1/schema/")]
    for id in ("call", "dial", "solved", "unsolved", "quiz", "part-2", "dail"):
        responses += [student.send("GET", f"attempt/frames/?block={id}"), student.hint(id, rung=9)]
        responses += [student.run(id, [[]]), student.save(0, **{id: [[]]})]
    return secrets_in(*responses)


@pytest.fixture
def lab(room):
    return room.publish(lab_text(LAB), "secrets")


def test_each_secret_appears_once_it_is_earned_and_not_before(room, lab, student, instructor):
    # Someone further on has filled every shared cache.
    ahead = AtLab(room.seat("ahead"), lab)
    for block, value in [
        ("call", "b"),
        ("dial", {"t": 1}),
        ("dial", {"t": 3}),
        ("solved", "5"),
        ("unsolved", "731597"),
    ]:
        ahead.run(block, value)
    ahead.hint("dial")
    assert {"verdict", "firsthint", "othermistake", "numberkey", "quiz"} <= within_reach(ahead)
    earned = set()

    def earns(response, *words):
        earned.update(words)
        assert secrets_in(response) <= earned
        assert within_reach(student) == earned

    earns(student.submit())
    earns(student.save(call="b"))
    earns(student.run("call", "a"), "replyA", *BEHIND_FIRST_GATE)
    earns(student.hint("dial"))
    earns(student.run("solved", "4"), "mistake")
    # A reply is replaced by the next one, and a prediction's by its verdict.
    assert secrets_in(student.run("solved", "3")) == {"working"}
    earned.remove("mistake")
    earns(student.run("unsolved", "1"), "working")
    earns(student.submit())
    recorded = student.run("dial", {"t": 3})
    earned.remove("replyA")
    earns(recorded, "verdict", "quiz", "option")
    earns(student.hint("dial"), "firsthint")
    earns(student.hint("dial"))
    earns(student.run("dial", {"t": 2}))
    earns(student.run("quiz", "a"))
    earns(student.submit())
    earns(instructor.release())
    earns(instructor.lock(), "number", "numberkey", "quizkey")
    earned -= {"number", "numberkey", "quizkey"}
    earns(instructor.withhold())


def test_a_release_shows_nothing_from_behind_a_gate_that_is_still_shut(student, instructor):
    student.save(call="a")
    instructor.lock()
    instructor.release()
    assert student.state()["released"]
    assert within_reach(student) == set()


def test_a_right_and_a_wrong_quiz_answer_look_alike_until_the_release(room, lab):
    seen = []
    for answer in "ab":
        student = AtLab(room.seat(answer), lab)
        student.run("call", "a")
        student.run("dial", {"t": 3})
        run, receipt, state = student.run("quiz", answer).json(), student.submit().json(), student.state()
        del receipt["submitted_at"], state["submitted_at"], state["answers"], state["blocks"][-1]["last_value"]
        seen.append((run, receipt, state))
    assert seen[0] == seen[1]
