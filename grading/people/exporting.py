"""A person's data as a zip of JSON and the files that they uploaded. It has scores that are not released yet."""

import io
import json
import zipfile
from datetime import datetime
from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.core.serializers.json import DjangoJSONEncoder
from django.utils.text import get_valid_filename

from analytics import datasets
from courseware import audit
from courseware.models import Enrollment, User
from courseware.roles import Actor, require_administrator
from grading.people.finding import Person
from labs.models import Attempt, Report, Rule

ACCOUNT = ("username", "first_name", "last_name", "email", "date_joined", "last_login", "is_active")
SEAT = ("role", "name", "family_name", "login", "student_id", "email", "lms_id", "dropped", "invited_at")
GRADE = ("kind", "score", "max_score", "scored", "marks", "note", "at")


def export_person(*, actor: Actor, person: Person, now: datetime) -> bytes:
    require_administrator(actor)
    ids = {str(seat.pk) for seat in person.seats}
    listed = ((entry, id) for entry in person.shared_entries for id in ids & entry.details["students"].keys())
    data = {
        "account": person.user and _account(person.user),
        "seats": list(map(_seat, person.seats)),
        "audit_log": [
            *person.own_entries.values("at", "action", "subject", "details"),
            *(
                {"at": entry.at, "action": entry.action, "details": entry.details["students"][id]}
                for entry, id in listed
            ),
        ],
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("person.json", json.dumps(data, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False))
        for report in Report.objects.filter(seat__in=person.seats):
            name = get_valid_filename(f"{report.pk}-{report.name}")
            archive.writestr(f"uploads/{name}", datasets.read(report.dataset_id))
    audit.record(actor, "exported personal data", person.user or person.seats[0], course=None, at=now)
    return file.getvalue()


def _account(user: User) -> dict[str, Any]:
    return {
        **{name: getattr(user, name) for name in ACCOUNT},
        "tokens": list(user.tokens.values("name", "created_at")),
        "single_sign_on": list(SocialAccount.objects.filter(user=user).values("uid", "extra_data")),
        "lms_sign_ins": list(user.lms_identities.values("platform__name", "subject")),
    }


def _seat(seat: Enrollment) -> dict[str, Any]:
    return {
        "course": seat.course.title,
        "section": seat.section and seat.section.name,
        **{name: getattr(seat, name) for name in SEAT},
        "locks_and_extensions": list(
            Rule.objects.filter(seat=seat).values("lab__slug", "kind", "due_at", "closes_at", "reason")
        ),
        "work": list(map(_attempt, seat.attempts.select_related("lab").order_by("id"))),
        "in_an_lms": list(seat.lms_members.values("link__title", "subject", "role")),
        "reports": list(seat.reports.values("name", "choices", "uploaded_at")),
    }


def _attempt(attempt: Attempt) -> dict[str, Any]:
    submissions = [
        {
            "submitted_at": one.submitted_at,
            "answers": one.answers,
            "scores": list(one.grades.order_by("id").values(*GRADE)),
        }
        for one in attempt.submissions.order_by("number")
    ]
    return {
        "lab": attempt.lab.slug,
        **{name: getattr(attempt, name) for name in ("is_practice", "started_at", "saved_at", "answers", "set_aside")},
        "runs": list(attempt.runs.filter(is_copy=False).order_by("id").values("block", "value", "result", "at")),
        "hints": list(attempt.reveals.order_by("id").values("rung__ladder__block", "rung__number", "at")),
        "submissions": submissions,
        "rulings": list(attempt.rulings.order_by("id").values("kind", "points", "out_of", "reason", "at")),
        "grade": str(attempt.result) if hasattr(attempt, "result") else None,
    }
