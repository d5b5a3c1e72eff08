import re
from urllib.parse import urlsplit

import pytest

from courseware.models import AuditEntry, Enrollment, Role, User
from tests.admin.desk import url
from tests.busy import everything_stored
from tests.classroom import signed_in


def invitation(page):
    found = re.search(r'id="invitation"[^>]*value="([^"]+)"', page.text)
    return found and found[1]


@pytest.fixture
def waiting(room):
    return Enrollment.objects.create(course=room.course, name="Newcomer")


def test_a_new_seat_waits_and_saving_shows_the_link_that_claims_it(desk):
    page = desk.open(Enrollment, "add").save(name="Newcomer", role="ta")
    seat = Enrollment.objects.get(name="Newcomer", role=Role.TA, user=None)
    assert invitation(page).startswith("http://testserver/invitations/")
    assert "14 days" in page.text
    newcomer = User.objects.create(username="newcomer")
    signed_in(newcomer).post(invitation(page))
    assert newcomer.seats.get() == seat
    assert invitation(desk.open(seat)) is None


def test_an_invitation_uses_the_public_address(desk, waiting, settings):
    settings.PUBLIC_ADDRESS = urlsplit("https://labs.example.edu/")
    assert invitation(desk.open(waiting)).startswith("https://labs.example.edu/invitations/")


def test_a_dropped_seat_has_no_invitation(desk, waiting):
    desk.open(waiting).save(dropped="on")
    assert invitation(desk.open(waiting)) is None


def test_an_instructor_can_neither_see_nor_choose_accounts(desk, waiting):
    stranger = User.objects.create(username="stranger")
    for form in (desk.open(Enrollment, "add"), desk.open(waiting)):
        assert "stranger" not in form.text
        assert not form.save(name="Typed", login="", user=stranger.pk).errors
    assert not stranger.seats.exists()


def test_typing_someones_login_does_not_give_them_the_seat(desk):
    User.objects.create(username="stranger")
    desk.open(Enrollment, "add").save(name="Typed", login="stranger")
    assert Enrollment.objects.get(login="stranger").user is None


def test_an_edit_is_stored_and_audited_but_cannot_move_the_seat(desk, root, student, other_room):
    edits = {"role": "ta", "name": "Renamed", "login": "new", "student_id": "007", "lms_id": "L7"}
    desk.open(student.seat).save(**edits, dropped="on")
    assert (AuditEntry.objects.first().details, AuditEntry.objects.first().actor) == (
        edits | {"dropped": True},
        desk.user,
    )
    root.open(student.seat).save(course=other_room.course.pk)
    assert Enrollment.objects.get(**edits, dropped=True, user=student.seat.user).course == student.seat.course


def test_a_login_that_another_seat_has_is_a_form_error_that_keeps_the_input(desk, student, waiting):
    before = everything_stored()
    for form in (desk.open(Enrollment, "add"), desk.open(waiting)):
        again = form.save(name="Typed name", login="STUDENT")
        assert "Another seat in this course has that login" in again.text
        assert again.values["name"] == "Typed name"
    assert everything_stored() == before


def test_detaching_keeps_the_work_and_shows_a_new_invitation(desk, student):
    student.run("call", "other")
    page = desk.open(student.seat).save(detach="on")
    assert invitation(page)
    assert student.attempt().status_code == 404
    assert student.seat.attempts.get().answers == {"call": "other"}


@pytest.mark.parametrize("change", [{"detach": "on"}, {"dropped": "on"}, {"role": "ta"}])
def test_an_instructor_cannot_take_away_their_own_access(desk, instructor, change):
    before = everything_stored()
    again = desk.open(instructor.seat).save(name="Typed name", **change)
    assert "your own access" in again.errors["__all__"]
    assert again.values["name"] == "Typed name"
    assert invitation(again) is None
    assert everything_stored() == before


def test_a_site_administrator_picks_and_clears_the_account(root, waiting):
    person = User.objects.create(username="person")
    root.open(waiting).save(user=person.pk)
    assert person.seats.get() == waiting
    root.open(waiting).save(user="")
    assert not person.seats.exists()


def test_an_account_cannot_be_picked_for_a_second_seat(root, student, waiting):
    assert "already has a seat" in root.open(waiting).save(user=student.seat.user_id).errors["__all__"]


@pytest.mark.parametrize("who", ["desk", "root"])
def test_a_form_opened_before_the_seat_was_claimed_does_not_detach_it(request, who, waiting):
    form, newcomer = request.getfixturevalue(who).open(waiting), User.objects.create(username="newcomer")
    signed_in(newcomer).post(invitation(form))
    form.save(name="Corrected")
    assert newcomer.seats.get().name == "Corrected"


def test_the_list_can_be_narrowed_to_seats_that_are_waiting(desk, waiting):
    assert desk.listed(Enrollment, account="waiting") == [waiting]


def test_a_seat_is_dropped_and_never_deleted(root, waiting):
    assert root.client.post(url(waiting, "delete"), {"post": "yes"}).status_code == 403
