import time

import pytest
from django.test import Client
from django.utils import timezone

from courseware.invitations import invitation_path
from courseware.models import Enrollment, User
from courseware.seats import save_seat
from tests.classroom import Classroom, signed_in

NEW = {"login": "ada", "password": "correct horse battery"}
DAY = 24 * 60 * 60


@pytest.fixture
def seat(room):
    return Enrollment.objects.create(course=room.course, name="Ada Lovelace", login="al1815")


def owner(seat):
    seat.refresh_from_db()
    return seat.user and seat.user.username


def test_a_newcomer_makes_an_account_and_lands_in_the_course(seat, client):
    response = client.post(invitation_path(seat), NEW, follow=True)
    assert (response.redirect_chain, response.status_code) == ([("/courses/ml/", 302)], 200)
    assert owner(seat) == "ada"
    assert seat.user.check_password(NEW["password"])


def test_someone_with_an_account_attaches_the_seat_to_it_but_not_by_only_looking(seat):
    client = signed_in(Classroom("other").seat("grace").user)
    assert (client.get(invitation_path(seat)).status_code, owner(seat)) == (200, None)
    client.post(invitation_path(seat))
    assert (owner(seat), User.objects.count()) == ("grace", 1)


def test_a_link_works_once_even_after_the_account_is_detached(seat):
    path = invitation_path(seat)
    Client().post(path, NEW)
    assert Client().post(path, {**NEW, "login": "eve"}).status_code == 404
    seat.refresh_from_db()
    seat.user = None
    save_seat(actor=None, seat=seat, now=timezone.now())
    assert (Client().get(path).status_code, Client().get(invitation_path(seat)).status_code) == (404, 200)


def test_a_link_dies_when_an_administrator_fills_the_seat(seat):
    path = invitation_path(seat)
    for account in (User.objects.create(username="grace"), None):
        seat.user = account
        save_seat(actor=None, seat=seat, now=timezone.now())
    assert Client().get(path).status_code == 404


@pytest.mark.parametrize(("days", "status"), [(13, 200), (15, 404)])
def test_a_link_lasts_fourteen_days(seat, client, monkeypatch, days, status):
    path, later = invitation_path(seat), time.time() + days * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert client.get(path).status_code == status


def test_an_altered_link_and_a_dropped_seats_link_are_refused(seat, client):
    path = invitation_path(seat)
    assert client.get(path.replace("/invitations/", "/invitations/x")).status_code == 404
    Enrollment.objects.update(dropped=True)
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    "fault", [{"login": "STUDENT"}, {"login": "ｓtudent"}, {"login": "a b"}, {"login": "a\0"}, {"password": "short"}]
)
def test_a_taken_login_or_a_weak_password_is_asked_for_again(seat, student, client, fault):
    response = client.post(invitation_path(seat), NEW | fault)
    assert response.context["form"].errors.keys() == fault.keys()
    assert (owner(seat), User.objects.count()) == (None, 1)


def test_an_account_cannot_take_a_second_seat_in_a_course(seat, student):
    response = student.client.post(invitation_path(seat))
    assert (response.status_code, owner(seat)) == (400, None)
    assert "already has a seat" in response.text
