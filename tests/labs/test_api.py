"""The HTTP contract, by token and by cookie, with every answer checked against the OpenAPI schema."""

import json
from datetime import timedelta

import jsonschema
import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from drf_spectacular.management.commands.spectacular import Command

from courseware import accounts
from courseware.models import Role
from labs.models import Attempt
from tests.classroom import AtLab, Classroom, refusal

CSRF = "c" * 32


def with_nulls(schema):
    """OpenAPI 3.0 writes `nullable` where JSON Schema has a type."""
    if not isinstance(schema, dict):
        return schema
    plain = {key: with_nulls(value) for key, value in schema.items()}
    return {"anyOf": [plain, {"type": "null"}]} if schema.get("nullable") else plain


@pytest.fixture(scope="module")
def openapi():
    return Client().get("/api/v1/schema/").json()


class Caller(AtLab):
    def __init__(self, seat, lab, by, openapi):
        super().__init__(seat, lab)
        self.openapi, self.client = openapi, Client(enforce_csrf_checks=True)
        if by == "token":
            key = accounts.issue_token(actor=None, user=seat.user, now=timezone.now())
            self.credentials = {"Authorization": f"Token {key}"}
        else:
            self.client.force_login(seat.user)
            self.client.cookies["csrftoken"], self.credentials = CSRF, {"X-CSRFToken": CSRF}

    def send(self, method, path, body=None, **headers):
        response = super().send(method, path, body, **self.credentials, **headers)
        operation = self.openapi["paths"]["/api/v1/courses/{course}/labs/{lab}/" + path.split("?")[0]][method.lower()]
        named = operation["responses"][str(response.status_code)]["content"]["application/json"]["schema"]["$ref"]
        schema = self.openapi["components"]["schemas"][named.split("/")[-1]]
        strict = {**schema, "additionalProperties": False, "components": self.openapi["components"]}
        jsonschema.validate(response.json(), with_nulls(strict))
        return response


@pytest.fixture(params=["token", "cookie"])
def caller(request, room, lab, openapi):
    return lambda login, role=Role.STUDENT: Caller(room.seat(login, role), lab, request.param, openapi)


def test_the_schema_is_valid_and_is_made_without_a_warning(tmp_path):
    call_command(Command(), validate=True, fail_on_warn=True, format="openapi-json", file=tmp_path / "schema.json")
    assert len(json.loads((tmp_path / "schema.json").read_text())["paths"]) == 10


def test_a_new_attempt_is_empty_open_and_ends_at_the_gate(caller):
    state = caller("ada").state()
    assert [block["type"] for block in state.pop("blocks")] == ["prose", "prose", "predict", "gate"]
    assert state == {
        "version": 1,
        "jobs": {},
        "revision": 0,
        "answers": {},
        "open": True,
        "closed_reason": "",
        "submitted_at": None,
        "changed_since_submitted": False,
        "score": None,
        "max_score": 4,
        "awaiting_marking": False,
        "released": False,
        "rule": "",
        "review": {},
    }


def test_a_student_works_through_the_lab_and_hands_in(caller):
    ada = caller("ada")
    assert refusal(ada.run("line", {"t": 0.4})) == (403, "forbidden")
    assert ada.run("call", "other").json() == {
        "revision": 1,
        "result": "recorded",
        "runs": 1,
        "counted": True,
        "tries_left": 0,
        "feedback": "",
    }
    assert refusal(ada.run("call", "same")) == (409, "final")
    # At 0.5 the damaged parcels at 0.40 and 0.45 ship. At 0.4 none does, and two sound ones are opened.
    assert ada.run("line", {"t": 0.5}).json()["feedback"] == "This does not meet the goal. Damaged parcels shipped: 2."
    assert refusal(ada.hint("line")) == (403, "forbidden")
    assert ada.run("line", {"t": 0.4}).json()["feedback"] == "Goal met. Nothing damaged ships, at a cost of 2."
    assert ada.hint("line").json() == {"revision": 3, "rung": 1, "text": "Which of the two mistakes is dearer?"}
    assert len(ada.send("GET", "attempt/frames/?block=line").json()["rows"]) == 21
    assert ada.submit().json()["required"] == ["why"]
    assert ada.save(3, why="price", precision="5/8").json()["revision"] == 4
    assert refusal(ada.save(3, why="rare")) == (409, "conflict")

    first, again = ada.submit("k"), ada.submit("k")
    assert (first.status_code, again.status_code, first.json()) == (201, 200, again.json())
    assert [first.json()[field] for field in ("revision", "number", "score", "max_score")] == [4, 1, 4, 4]
    assert ada.state()["submitted_at"] == first.json()["submitted_at"]
    assert ada.state()["answers"] == {"call": "other", "line": {"t": 0.4}, "why": "price", "precision": "5/8"}


def test_a_locked_lab_refuses_every_write_and_stays_readable(caller):
    ada, grace = caller("ada"), caller("grace", Role.INSTRUCTOR)
    ada.run("call", "other")
    assert grace.lock(reason="Time is up.").json() == {"revision": 0, "locked": True}
    for response in [ada.save(why="price"), ada.run("line", {"t": 0.4}), ada.hint("line"), ada.submit()]:
        assert refusal(response) == (423, "closed")
    assert ada.state()["answers"] == {"call": "other"}
    assert grace.release().json() == {"revision": 0, "released": True}
    assert ada.send("GET", "attempt/pulse/").json() == {
        "version": 1,
        "revision": 1,
        "open": False,
        "closed_reason": "Your instructor has locked this lab. Time is up.",
        "released": True,
        "rule": "",
    }
    assert grace.withhold().json() == {"revision": 0, "released": False}
    assert grace.unlock().json() == {"revision": 0, "locked": False}
    assert ada.save(takeaway="Ask for prices.").status_code == 200


@pytest.mark.parametrize("role", [Role.STUDENT, Role.TA])
def test_only_an_instructor_locks_and_unlocks(caller, role):
    person = caller("ada", role)
    assert refusal(person.lock()) == refusal(person.unlock()) == (403, "forbidden")


def test_another_courses_lab_is_not_found(lab, openapi):
    stranger = Caller(Classroom("other").seat("eve", Role.INSTRUCTOR), lab, "token", openapi)
    for response in [stranger.attempt(), stranger.run("call", "same"), stranger.lock(), stranger.release()]:
        assert refusal(response) == (404, "not_found")


def test_a_dropped_student_loses_access_and_keeps_the_work(past_gate):
    past_gate.seat.dropped = True
    past_gate.seat.save()
    assert refusal(past_gate.attempt()) == refusal(past_gate.save(1, why="price")) == (404, "not_found")
    assert Attempt.objects.get().answers == {"call": "other"}


def test_a_cookie_without_the_csrf_token_cannot_write(room, lab, openapi):
    ada = Caller(room.seat("ada"), lab, "cookie", openapi)
    ada.credentials = {}
    assert refusal(ada.run("call", "same")) == (403, "permission_denied")
    assert ada.state()["revision"] == 0


def test_an_expired_sign_in_is_a_401(student):
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    assert refusal(student.attempt()) == refusal(student.save(0, call="same")) == (401, "not_authenticated")


@pytest.mark.parametrize("header", ["Token wrong", "Token", "Token a b", "Token \xff"])
def test_a_bad_token_is_a_401_even_beside_a_good_cookie(student, header):
    assert refusal(student.send("GET", "attempt/", Authorization=header)) == (401, "authentication_failed")


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_page_drawn_for_one_account_cannot_write_into_another(room, lab, student, has_begun):
    student.attempt()
    page = {"X-Attempt": Attempt.objects.get().key}
    other, body = AtLab(room.seat("other"), lab), {"base_revision": 0, "answers": {"call": "same"}}
    if has_begun:
        other.attempt()
    assert refusal(other.send("PATCH", "attempt/", body, **page)) == (401, "other_account")
    assert other.state()["answers"] == {}
    assert student.send("PATCH", "attempt/", body, **page).status_code == 200
