from datetime import datetime

from django.db import transaction

from courseware import audit
from courseware.accounts import random_password
from courseware.models import Course, Role
from courseware.roles import Actor, require_administrator, require_role
from courseware.validation import validate


@transaction.atomic
def save_course(*, actor: Actor, course: Course, now: datetime) -> Course:
    """Make a course, which takes a site administrator, or store an instructor's changes to one."""
    is_new = course.pk is None
    if is_new:
        require_administrator(actor)
    else:
        require_role(actor, course, Role.INSTRUCTOR)
    validate(course)
    course.save()
    action = "created course" if is_new else "changed course"
    audit.record(actor, action, course, course=course, at=now, slug=course.slug, time_zone=course.time_zone)
    return course


@transaction.atomic
def set_join_code(*, actor: Actor, course: Course, is_on: bool, now: datetime) -> None:
    """Turning it on makes a new code, so turning it off and on again retires the old one."""
    require_role(actor, course, Role.INSTRUCTOR)
    course.join_code = random_password().replace("-", "") if is_on else ""
    course.save(update_fields=["join_code"])
    audit.record(actor, "opened joining by code" if is_on else "closed joining by code", course, course=course, at=now)
