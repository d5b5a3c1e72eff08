from datetime import datetime

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import ProtectedError, Q

from analytics.jobs import errands, queue
from analytics.models import Watcher
from courseware import audit
from courseware.models import Enrollment, User
from courseware.refusals import Invalid
from courseware.roles import Actor, require_administrator
from grading.models import Ruling
from grading.people.finding import Person
from labs.models import Attempt, Report, Rule
from labs.reports.services import remove_report

IS_STAFF = "Only a student can be erased. A member of staff is part of other people’s grades, so shut their account."


def erase_person(*, actor: Actor, person: Person, now: datetime) -> None:
    """Their account, seats, work, grades and uploads, and every mention in the audit log. It cannot be undone."""
    require_administrator(actor)
    if any(seat.is_staff for seat in person.seats) or (person.user and person.user.is_superuser):
        raise Invalid(IS_STAFF)
    try:
        _erase(actor, person, now)
    except ProtectedError:
        raise Invalid(IS_STAFF) from None


@transaction.atomic
def _erase(actor: Actor, person: Person, now: datetime) -> None:
    attempts = Attempt.objects.filter(seat__in=person.seats)
    # A save that is on its way finishes first, or finds no seat.
    list(attempts.select_for_update().values_list("pk"))
    _leave_the_logs(person)
    for report in Report.objects.filter(seat__in=person.seats):
        remove_report(report)
    for watcher in Watcher.objects.filter(seat__in=person.seats).select_related("seat"):
        queue.detach(seat=watcher.seat, slot=watcher.slot)
    errands.forget_finished(before=now)
    Ruling.objects.filter(attempt__in=attempts).delete()
    attempts.delete()
    Rule.objects.filter(seat__in=person.seats).delete()
    for seat in person.seats:
        audit.record(actor, "erased a student", "A student", course=seat.course, at=now)
    Enrollment.objects.filter(pk__in=[seat.pk for seat in person.seats]).delete()
    if person.user:
        User.objects.filter(pk=person.user.pk).delete()
        audit.record(actor, "erased an account", "An account", course=None, at=now)


def _leave_the_logs(person: Person) -> None:
    person.own_entries.delete()
    for entry in person.shared_entries:
        left = {
            id: said for id, said in entry.details["students"].items() if int(id) not in [s.pk for s in person.seats]
        }
        if left != entry.details["students"]:
            person.shared_entries.filter(pk=entry.pk).update(details=entry.details | {"students": left})
    # Admin's own history names a row as it then read, and a lock's name ends with its student's.
    mentions = Q(pk=None)
    for row in filter(None, [person.user, *person.seats]):
        mentions |= Q(content_type=ContentType.objects.get_for_model(row), object_id=str(row.pk))
    for seat in person.seats:
        mentions |= Q(object_repr__endswith=f", for {seat}")
    LogEntry.objects.filter(mentions).delete()
