import pytest
from django.urls import reverse
from django.utils import timezone

from courseware import accounts
from courseware.models import ApiToken, AuditEntry, User
from tests.admin.desk import text, url

PASSWORD = {"password1": "a long password", "password2": "a long password"}


def token_for(user):
    return accounts.issue_token(actor=None, user=user, now=timezone.now())


def test_a_new_account_has_its_password_and_an_audit_entry_without_it(root):
    root.open(User, "add").save(username="person", **PASSWORD)
    assert User.objects.get(username="person").check_password("a long password")
    entry = AuditEntry.objects.get(action="created account", actor=root.user)
    assert "password" not in entry.details


def test_logins_are_unique_ignoring_case(root, student):
    assert root.open(User, "add").save(username="STUDENT", **PASSWORD).errors
    assert root.open(User.objects.create(username="second")).save(username="Student").errors
    assert User.objects.filter(username__iexact="student").count() == 1


def test_resetting_a_password_signs_its_owner_out_and_is_audited(root, student):
    reset = reverse("admin:auth_user_password_change", args=[student.seat.user_id])
    root.client.post(reset, {"password1": "short", "password2": "short"})
    assert not AuditEntry.objects.filter(action="reset password").exists()
    root.client.post(reset, PASSWORD)
    assert User.objects.get(username="student").check_password("a long password")
    assert student.attempt().status_code == 401
    assert AuditEntry.objects.get(action="reset password").actor == root.user


def test_shutting_an_account_stops_its_tokens(root, student):
    key = token_for(student.seat.user)
    root.open(student.seat.user).save(is_active=None)
    assert accounts.owner_of_token(key) is None


@pytest.mark.parametrize("box", ["is_active", "is_superuser"])
def test_an_administrator_cannot_take_away_their_own_access(root, box):
    assert "your own access" in root.open(root.user).save(**{box: None}).errors["__all__"]
    assert User.objects.filter(is_active=True, is_superuser=True).exists()


def test_an_instructor_reads_nothing_about_accounts_in_the_audit_log(desk, root, student):
    token_for(student.seat.user)
    assert desk.listed(AuditEntry, q="token") == []
    assert len(root.listed(AuditEntry, q="token")) == 1


def test_tokens_are_revoked_singly_or_together_and_audited(root, student):
    keys = [token_for(student.seat.user) for _ in range(4)]
    first, second, third, _ = ApiToken.objects.order_by("pk")
    root.open(first, "delete").save()
    root.act(ApiToken, "revoke", second.pk, third.pk)
    assert [bool(accounts.owner_of_token(key)) for key in keys] == [False, False, False, True]
    assert AuditEntry.objects.filter(action="revoked token", actor=root.user).count() == 3


def test_a_token_cannot_be_read_or_given_to_another_account(root, student):
    token_for(student.seat.user)
    token = ApiToken.objects.get()
    assert token.digest not in text(root.get(token)) + text(root.get(ApiToken))
    assert root.client.post(url(token), {"user": root.user.pk}).status_code == 403
