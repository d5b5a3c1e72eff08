"""The changes to accounts that only admin makes."""

from datetime import datetime

from django.db import transaction

from courseware import audit
from courseware.models import User
from courseware.refusals import Invalid
from courseware.roles import require_administrator
from courseware.validation import validate

AUDITED = ("username", "first_name", "last_name", "email", "is_active", "is_superuser")


@transaction.atomic
def save_account(*, actor: User, user: User, now: datetime) -> User:
    require_administrator(actor)
    if user.pk == actor.pk and not (user.is_active and user.is_superuser):
        raise Invalid("You cannot take away your own access. Ask another site administrator to do it.")
    before = User.objects.filter(pk=user.pk).values(*AUDITED).first()
    validate(user, exclude=("password",))
    user.save()
    changes = {field: getattr(user, field) for field in AUDITED if not before or before[field] != getattr(user, field)}
    if changes:
        audit.record(actor, "changed account" if before else "created account", user, course=None, at=now, **changes)
    return user
