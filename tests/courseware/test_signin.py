import hashlib

import pytest
from django.test import Client
from django.utils import timezone

from courseware import accounts
from courseware.models import ApiToken, AuditEntry
from courseware.refusals import Forbidden, Invalid

PASSWORD = "correct horse battery"


@pytest.fixture
def ada(db):
    return accounts.create_account("Ada", PASSWORD)


def sign_in(login, password=PASSWORD, address="192.0.2.1", path="/accounts/login/"):
    client = Client(REMOTE_ADDR=address)
    return client, client.post(path, {"login": login, "username": login, "password": password})


def gets_in(*args, **kwargs):
    return "_auth_user_id" in sign_in(*args, **kwargs)[0].session


def test_a_login_ignores_letter_case_and_a_password_does_not(ada):
    assert (gets_in("aDA"), gets_in("Ada", PASSWORD.upper())) == (True, False)


def test_two_logins_cannot_differ_by_case_alone(ada):
    with pytest.raises(Invalid, match="That login is taken"):
        accounts.create_account("ADA", PASSWORD)


def test_a_password_is_stored_as_argon2id_at_the_chosen_cost(ada):
    assert ada.password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")


def test_ten_wrong_passwords_stop_that_account_from_any_address(ada):
    for number in range(10):
        sign_in("ada" if number % 2 else "ADA", "wrong", f"192.0.2.{number}")
    client, response = sign_in("Ada", address="192.0.2.99")
    assert "_auth_user_id" not in client.session
    assert "Too many wrong passwords" in response.text


def test_the_limit_cannot_be_got_round_through_admin(ada):
    ada.is_staff = ada.is_superuser = True
    ada.save()
    for _ in range(10):
        sign_in("Ada", "wrong")
    assert not gets_in("Ada", path="/admin/login/")


def test_a_classs_wrong_passwords_do_not_stop_their_shared_address(ada):
    for number in range(35):
        sign_in(f"student-{number}", "wrong")
    assert gets_in("Ada")


def test_sign_in_leads_back_to_this_site_only(ada):
    assert sign_in("Ada", path="/accounts/login/?next=/courses/ml/")[1].url == "/courses/ml/"
    assert sign_in("Ada", path="/accounts/login/?next=https://example.org/")[1].url == "/"


def test_sign_in_leads_back_to_this_site_only_when_any_host_name_is_served(ada, settings):
    settings.ALLOWED_HOSTS = ["*"]
    assert sign_in("Ada", path="/accounts/login/?next=https://example.org/")[1].url == "/"


def test_changing_a_password_needs_the_old_one_and_signs_out_other_devices(ada):
    here, elsewhere = sign_in("Ada")[0], sign_in("Ada")[0]

    def change(old, new):
        return here.post("/accounts/password/change/", {"oldpassword": old, "password1": new, "password2": new})

    assert change("wrong", "a new long phrase").status_code == change(PASSWORD, "password").status_code == 200
    assert change(PASSWORD, "a new long phrase").status_code == 302
    assert (gets_in("Ada"), gets_in("Ada", "a new long phrase")) == (False, True)
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)


def test_only_a_tokens_hash_is_stored(ada):
    key = accounts.issue_token(actor=None, user=ada, now=timezone.now())
    digest = ApiToken.objects.get().digest
    assert digest == hashlib.sha256(key.encode()).hexdigest()
    assert key not in str(list(AuditEntry.objects.values()))
    assert (accounts.owner_of_token(key), accounts.owner_of_token(digest)) == (ada, None)


def test_only_an_administrator_issues_tokens(ada, instructor):
    with pytest.raises(Forbidden):
        accounts.issue_token(actor=instructor.seat.user, user=ada, now=timezone.now())


def test_a_deactivated_account_can_use_neither_its_password_nor_its_token(ada):
    key = accounts.issue_token(actor=None, user=ada, now=timezone.now())
    ada.is_active = False
    ada.save()
    assert (gets_in("Ada"), accounts.owner_of_token(key)) == (False, None)
