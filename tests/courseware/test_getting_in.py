import re
from urllib.parse import urlsplit

import pytest
from django.test import Client

from courseware import recovery
from courseware.models import Course, Enrollment, Role, User
from tests.admin.desk import Desk, text
from tests.classroom import signed_in
from tests.grading.term import errand, exported

PASSWORD = "a long enough password"


@pytest.fixture
def with_mail(settings):
    settings.EMAIL_HOST, settings.PUBLIC_ADDRESS = "mail.example.edu", urlsplit("https://labs.example.edu")


@pytest.fixture
def desk(room):
    return Desk(room.seat("grace", Role.INSTRUCTOR).user)


def link_in(message):
    return re.search(r"https://labs.example.edu(\S+)", message.body)[1]


def ask_for_help(address):
    page = Client().post("/accounts/help/", {"email": address})
    recovery.sender.submit(int).result()
    return page.content


def test_invitations_are_sent_once_and_a_lost_one_is_sent_again(room, desk, with_mail, mailoutbox):
    Enrollment.objects.bulk_create(
        Enrollment(course=room.course, name=n, email=e) for n, e in [("Ada", "ada@example.edu"), ("Bo", "")]
    )
    for sent in (1, 0):
        assert errand(desk.client, "/admin/invite/", course=room.course.pk, send="new").context["done"] == {
            "sent": sent,
            "unsent": ["Bo"],
        }
    ask_for_help("ADA@example.edu")
    assert [message.to for message in mailoutbox] == [["ada@example.edu"]] * 2
    Client().post(link_in(mailoutbox[1]), {"login": "ada", "password": PASSWORD})
    assert Client().get(link_in(mailoutbox[0])).status_code == 404
    assert User.objects.get(username="ada").email == ""


def test_without_mail_the_links_are_a_download(room, desk):
    seat = Enrollment.objects.create(course=room.course, name="Ada")
    link = desk.client.post("/admin/invite/", {"course": room.course.pk}).content.decode().split(",")[-1].strip()
    Client().post(link, {"login": "ada", "password": PASSWORD})
    assert Enrollment.objects.get(pk=seat.pk).user.username == "ada"
    assert "sends no e-mail" in text(Client().get("/accounts/help/"))


def test_a_reset_goes_to_the_accounts_own_address_which_no_instructor_can_set(room, with_mail, mailoutbox):
    seat = room.seat("ada", email="instructor@example.edu")
    seat.user.set_password(PASSWORD)
    seat.user.save()
    client = signed_in(seat.user)
    client.post("/accounts/email/", {"email": "thief@example.edu", "password": "a guess"})
    client.post("/accounts/email/", {"email": "ada@example.edu", "password": PASSWORD})
    pages = {ask_for_help(f"{name}@example.edu") for name in ("instructor", "thief", "ada", "ada")}
    assert (len(pages), [message.to for message in mailoutbox]) == (1, [["ada@example.edu"]])
    browser = Client()
    browser.post(
        browser.get(link_in(mailoutbox[0]))["Location"],
        dict.fromkeys(["new_password1", "new_password2"], "quite another one"),
    )
    assert browser.get("/courses/ml/").status_code == 200
    assert "expired or has been used" in text(Client().get(link_in(mailoutbox[0])))


def test_a_code_makes_a_new_seat_that_only_staff_can_join_to_a_roster_entry(room, desk):
    entry = Enrollment.objects.create(course=room.course, name="Ada A", login="ada", student_id="007")
    desk.open(room.course).save(has_code="on")
    code, body = Course.objects.get().join_code, {"name": "Ada A", "login": "ada", "password": PASSWORD}
    assert "No course has that code" in text(Client().post("/join/", {"code": "-", **body}))
    assert Client().post("/join/", {"code": f" {code[:4]}-{code[4:]} ".upper(), **body})["Location"] == "/courses/ml/"
    assert [row[1:3] for row in exported(room.course)[1:]] == [["ada", "007"], ["", ""]]
    desk.act(Enrollment, "merge", entry.pk, room.course.seats.get(user__username="ada").pk)
    assert room.course.seats.get(student_id="007").user.username == "ada"
    assert len(exported(room.course)) == 2
    desk.open(room.course).save(has_code=None)
    assert "No course has that code" in text(Client().post("/join/", {"code": code, **body, "login": "bo"}))
