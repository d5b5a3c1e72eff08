"""Whatever a request holds, the answer is a 4xx that says why, and nothing is half written."""

import json

import pytest
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.classroom import refusal

WRITES = [
    ("PATCH", "attempt/"),
    ("POST", "attempt/runs/"),
    ("POST", "attempt/hints/"),
    ("POST", "attempt/submissions/"),
    ("PUT", "lock/"),
]
BODIES = {
    "cut short": (b'{"block": ', 400),
    "not UTF-8": (b'{"block": "\xff"}', 400),
    "null": (b"null", 400),
    "a list": (b"[]", 400),
    "text": (b'"text"', 400),
    "NaN": (b'{"base_revision": NaN}', 400),
    "a misspelt key": (b'{"answer": {}}', 400),
    "a surrogate as key": (rb'{"\ud800": 1}', 400),
    "a huge integer": (b'{"base_revision": ' + b"9" * 5000 + b"}", 400),
    "deep": (b"[" * 100_000 + b"]" * 100_000, 400),
    "huge": (b'{"block": "' + b"x" * 5 * 2**20 + b'"}', 413),
}
ANSWERS = [
    ("nothing", '"x"'),
    ("part-0", '"x"'),
    ("\ud800", '"x"'),
    ("a\0b", '"x"'),
    ("why", '"no such option"'),
    ("why", '["price"]'),
    ("why", "1"),
    ("takeaway", r'"a\u0000b"'),
    ("takeaway", r'"a\udc00b"'),
    ("takeaway", "{}"),
    ("takeaway", json.dumps("x" * 20_001)),
    ("precision", "true"),
    ("precision", "9" * 400),
    ("precision", "[" * 900 + "]" * 900),
    ("line", "0.4"),
    ("line", "{}"),
    ("line", '{"t": 0.41}'),
    ("line", '{"t": 1e999}'),
    ("line", '{"t": "nan"}'),
    ("line", '{"t": true}'),
    ("line", '{"t": [0.4]}'),
    ("line", '{"t": ' + "9" * 400 + "}"),
    ("line", '{"t": 0.4, "u": 1}'),
]


def raw(person, method, path, body, content_type="application/json"):
    return person.client.generic(method, person.api_url + path, body, content_type)


@pytest.mark.parametrize("kind", BODIES)
def test_a_malformed_body_is_refused_at_every_endpoint(instructor, kind):
    body, status = BODIES[kind]
    # Checking the CSRF token reads the body earlier than the endpoint would.
    instructor.client = Client(enforce_csrf_checks=True, headers={"X-CSRFToken": "c" * 32})
    instructor.client.force_login(instructor.seat.user)
    instructor.client.cookies["csrftoken"] = "c" * 32
    for method, path in WRITES:
        response = raw(instructor, method, path, body)
        assert response.status_code == status, path
        assert 10 < len(response.json()["detail"]) < 300
    assert (instructor.state()["revision"], instructor.lab.locks.count()) == (0, 0)


@pytest.mark.parametrize("content_type", ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data"])
def test_a_body_that_is_not_json_is_a_415(student, content_type):
    assert raw(student, "PATCH", "attempt/", b"base_revision=0", content_type).status_code == 415


@pytest.mark.parametrize(("block", "value"), ANSWERS, ids=lambda text: ascii(text[:20]))
def test_one_bad_answer_stops_the_whole_save_and_is_no_run(past_gate, block, value):
    before, block = past_gate.state(), json.dumps(block)
    good = '"precision": "1"' if block == '"takeaway"' else '"takeaway": "Fine."'
    save = raw(past_gate, "PATCH", "attempt/", f'{{"base_revision": 1, "answers": {{{good}, {block}: {value}}}}}')
    run = raw(past_gate, "POST", "attempt/runs/", f'{{"block": {block}, "value": {value}}}')
    assert refusal(save) == refusal(run) == (400, "invalid")
    assert past_gate.state() == before


@pytest.mark.parametrize("base", [-1, 2, 10**400, 0.5, True, None, "one", [1]], ids=lambda base: str(base)[:6])
def test_a_base_revision_must_be_one_that_exists(past_gate, base):
    response = past_gate.send("PATCH", "attempt/", {"base_revision": base, "answers": {"why": "price"}})
    assert refusal(response) == (400, "invalid")
    assert "base_revision" in response.json()["detail"]


@pytest.mark.parametrize(
    "query",
    ["", "block=why", "block=%00", "block=line&setting=21", "block=line&setting=1,1", "block=line&setting=-1"],
)
def test_frames_are_only_for_settings_that_exist(past_gate, query):
    assert refusal(past_gate.send("GET", f"attempt/frames/?{query}")) == (400, "invalid")


@pytest.mark.parametrize("key", ["k" * 256, "a\0b"], ids=["long", "NUL"])
def test_an_idempotency_key_is_short_printable_text(past_gate, key):
    past_gate.save(why="price")
    assert refusal(past_gate.submit(key)) == (400, "invalid")


@pytest.mark.parametrize("reason", ["x" * 201, "a\0b", "\ud800", {}], ids=["long", "NUL", "surrogate", "object"])
def test_a_locks_reason_is_short_text(instructor, reason):
    assert refusal(instructor.lock(reason=reason)) == (400, "invalid")


TEXT = st.text(st.characters(exclude_categories=()), max_size=8)
NAMES = st.sampled_from(["call", "line", "precision", "why", "takeaway", "t"]) | TEXT
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(block=NAMES, value=JSON)
def test_no_json_value_breaks_the_server(past_gate, block, value):
    save = past_gate.send("PATCH", "attempt/", {"base_revision": 1, "answers": {block: value}})
    for response in [save, past_gate.run(block, value), past_gate.hint(block, rung=value), past_gate.attempt()]:
        assert response.status_code in (200, 400, 403, 409)
