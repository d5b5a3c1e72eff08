"""Tokens, limits on requests, the log, and the first administrator."""

import json
import logging
import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.utils import timezone

from courseware import first_administrator, housekeeping, limits
from courseware.invitations import invitation_path
from courseware.models import ApiToken, Enrollment, User
from courseware.project.logs import Formatter
from tests.admin.desk import text
from tests.classroom import AtLab, refusal, signed_in
from tests.labs.authoring.author import upload

PASSWORD = "a long enough password"


def test_people_make_and_revoke_their_own_tokens(student, ta):
    (user := student.seat.user).set_password(PASSWORD)
    user.save()
    browser, url = signed_in(user), "/accounts/tokens/"
    assert "not your password" in text(browser.post(url, {"name": "Script", "password": "guess"}))
    key = browser.post(url, {"name": "Script", "password": PASSWORD}).context["key"]
    script = Client(headers={"Authorization": f"Token {key}"})
    assert (script.get(student.api_url + "attempt/").status_code, key in text(browser.get(url))) == (200, False)
    revoke = {"revoke": ApiToken.objects.get().pk}
    assert [one.post(url, revoke).status_code for one in (ta.client, browser)] == [404, 302]
    assert script.get(student.api_url + "attempt/").status_code == 401


def test_too_many_requests_stop_one_sign_in_for_the_rest_of_the_minute(room, lab, student, settings, monkeypatch):
    settings.REQUESTS_A_MINUTE = 3
    assert [student.attempt().status_code for _ in range(3)] == [200] * 3
    stopped = student.attempt()
    assert (refusal(stopped), student.page().status_code) == ((429, "too_fast"), 429)
    assert AtLab(room.seat("neighbour"), lab).attempt().status_code == 200
    later = limits.monotonic() + int(stopped["Retry-After"])
    monkeypatch.setattr(limits, "monotonic", lambda: later)
    assert student.attempt().status_code == 200


def test_a_large_upload_needs_a_sign_in_and_is_refused_unread(student):
    def sent(client, size):
        return client.post("/join/", {"file": upload("a", "x")}, CONTENT_LENGTH=str(size))

    assert [sent(Client(), 5 * 2**20).status_code, sent(student.client, 300 * 10**6).status_code] == [413, 413]


def test_the_log_is_json_and_a_crash_shows_no_link_or_answer(room, caplog, monkeypatch):
    def crash(token):
        raise ValueError(f"It holds {token} and an answer: private")

    path = invitation_path(Enrollment.objects.create(course=room.course, name="Ada"))
    monkeypatch.setattr("courseware.invitations.invited_seat", crash)
    assert Client(raise_request_exception=False).get(path).status_code == 500
    logging.getLogger("gunicorn.error").error("Error handling request %s %s", "GET", f"/accounts/login/?next={path}")
    logging.getLogger("gunicorn.error").error("Error handling request %s %s", "GET", path)
    lines = [Formatter().format(record) for record in caplog.records]
    first = json.loads(lines[0])
    assert (first["route"], first["error"], first["stack"][-1].split()[-1]) == (
        "invitations/<token>/",
        "ValueError",
        "crash",
    )
    assert (len(lines), re.search(f"private|{re.escape(path.split('/')[2])}", "".join(lines))) == (3, None)


@pytest.mark.django_db
def test_the_first_administrators_link_works_once_and_for_a_day(monkeypatch):
    path, form = first_administrator.link_path(), {"login": "root", "password": PASSWORD}
    assert Client().post("/setup/guess/", form).status_code == 404
    with monkeypatch.context() as patch:
        patch.setattr(first_administrator, "LIFETIME", timedelta(seconds=-1))
        assert Client().post(path, form).status_code == 404
    assert "Add course" in text(Client().post(path, form, follow=True))
    assert Client().post(path, form | {"login": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("root", True)]


def test_what_has_expired_is_deleted(student):
    def left(**later):
        housekeeping.tidy(now=timezone.now() + timedelta(**later))
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT count(*) FROM {housekeeping.CACHE_TABLE}")
            return cursor.fetchone()[0], Session.objects.count()

    cache.set("roster", b"names", 3_600)
    assert [left(minutes=30), left(hours=2), left(days=30)] == [(1, 1), (0, 1), (0, 0)]
