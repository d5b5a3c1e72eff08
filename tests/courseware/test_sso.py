import pytest
from django.utils import timezone

from courseware.models import Enrollment, User
from courseware.refusals import Conflict, Forbidden
from courseware.sso.identities import Identity, arrive
from tests.classroom import Classroom

ADA = "ada@example.edu"


def comes(connecting=None, *, provider="one", claim="", info=None, **token):
    said = {"id_token": {"sub": "1", **token}, "userinfo": info or {}}
    return arrive(identity=Identity.of(provider, said, claim), connecting=connecting, now=timezone.now())


def waiting(room, **details):
    return Enrollment.objects.create(course=room.course, name="Ada", **details)


def test_a_verified_address_claims_its_seats_in_any_case_and_again_at_each_sign_in(room):
    first, _ = waiting(room, email="Ada@Example.edu"), waiting(room, email="adam@example.edu")
    user, _ = comes(email=ADA, email_verified=True)
    second = waiting(Classroom("other"), login=ADA)
    assert comes(email=ADA, email_verified="true")[0] == user
    assert (set(user.seats.all()), user.has_usable_password(), user.email) == ({first, second}, False, "")


@pytest.mark.parametrize(
    "said",
    [
        {"email": ADA},
        {"email": ADA, "email_verified": False},
        {"email": ADA, "email_verified": "false"},
        {"email": "eve@example.edu", "email_verified": True, "info": {"email": ADA}},
        {"preferred_username": "kim", "email": "", "email_verified": True},
        {"preferred_username": "\u212aim", "claim": "preferred_username"},
        {"preferred_username": "k\u0131m", "claim": "preferred_username"},
    ],
)
def test_what_is_not_verified_claims_nothing(room, said):
    waiting(room, email=ADA, login="kim"), waiting(room)
    assert not comes(**said)[0].seats.exists()


def test_a_claim_that_the_operator_trusts_is_matched_to_logins(room):
    seat = waiting(room, login="AL12")
    assert comes(claim="uid", uid="al12")[0].seats.get() == seat


def test_a_dropped_seat_and_an_address_on_two_seats_are_not_claimed(room):
    waiting(room, email=ADA), waiting(room, email=ADA), waiting(Classroom("other"), email=ADA, dropped=True)
    assert not comes(email=ADA, email_verified=True)[0].seats.exists()


def test_no_account_is_opened_by_its_address_its_login_or_another_issuers_subject(room):
    seat = room.seat("ada", email=ADA)
    User.objects.update(email=ADA)
    user, held = comes(email=ADA, email_verified=True, preferred_username="ADA")
    assert (held, len({seat.user, user, comes(provider="two")[0]})) == ([seat], 3)


def test_connecting_takes_over_from_an_empty_account_but_not_from_one_in_use(room):
    ada, eve = room.seat("ada").user, room.seat("eve").user
    comes()
    comes(ada)
    with pytest.raises(Conflict):
        comes(eve)
    assert comes()[0] == ada


def test_answers_about_two_different_people_are_refused(room):
    with pytest.raises(Forbidden):
        comes(info={"sub": "2"})
