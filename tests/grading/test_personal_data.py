import io
import json
import zipfile
from decimal import Decimal

import pytest
from django.core.management import call_command
from django.utils import timezone

from analytics.models import Piece
from courseware.accounts import issue_token
from courseware.models import Enrollment, Role, User
from courseware.refusals import Invalid
from grading import marking
from grading.models import Ruling
from labs.models import Lock
from labs.moving import move_attempts
from labs.schedules import extend
from tests.admin.desk import Desk, text
from tests.busy import everything_stored, work_through
from tests.classroom import AtLab
from tests.courseware.test_rosters import imported
from tests.files import FIRST_LAB
from tests.grading.term import at, exported
from tests.labs.reports.owner import Owner, churn, csv


@pytest.fixture
def zed(room, lab, instructor, past_gate):
    """A student who has left a trace everywhere. Each one holds the letters `zed`."""
    imported(room, "Name,Login,Email\nZed Former,zed,zed@example.edu\n")
    imported(room, "Name,Login,Student ID\nZed Zedson,zed,zed-4101\nStudent Two,student,7\n")
    call_command("enroll", "ml", "zed", stdout=io.StringIO())
    zed, now, desk = AtLab(Enrollment.objects.get(login="zed"), lab), timezone.now(), Desk(instructor.seat.user)
    zed.run("call", "other")
    move_attempts(actor=None, version=room.publish(FIRST_LAB.read_text() + "More.\n").version, now=now)
    work_through(zed, "Words of zed")
    extend(actor=None, lab=lab, seats=[zed.seat, past_gate.seat], due_at=at("2100-01-01 00:00Z"), now=now)
    ruling = {"kind": Ruling.Kind.OVERRIDE, "points": Decimal(3), "reason": "zed was ill", "seen": 0}
    marking.rule(actor=instructor.seat.user, lab=lab, seat=zed.seat, now=now, **ruling)
    desk.open(Lock, "add").save(lab=lab.pk, seat=zed.seat.pk, reason="For zed")
    desk.open(zed.seat).save(lms_id="zed-lms")
    issue_token(actor=None, user=zed.seat.user, name="zed's script", now=now)
    Owner(zed.seat).upload(csv(churn(20))).make()
    return zed


def traces():
    return [table for table, rows in everything_stored().items() if "zed" in repr(rows).lower()]


@pytest.fixture
def root(db):
    return Desk(User.objects.create(username="root", is_superuser=True)).client


def test_an_export_has_their_work_and_nobody_elses(zed, root):
    data = root.post(f"/admin/personal-data/?seat={zed.seat.pk}", {"export": ""}).content
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        person, upload = map(archive.read, archive.namelist())
    [work] = json.loads(person)["seats"][0]["work"]
    assert (work["answers"]["takeaway"], work["grade"], len(work["runs"])) == ("Words of zed", "3 of 4", 3)
    assert (b"Zed Former" in person, b"Student Two" in person, len(upload) > 100) == (True, False, True)


def test_erasing_leaves_no_trace_and_everyone_else_as_they_were(zed, root, room, django_capture_on_commit_callbacks):
    url, others = f"/admin/personal-data/?account={zed.seat.user_id}", exported(room.course)[:2]
    assert len(traces()) >= 9
    assert "type “zed” exactly" in text(root.post(url, {"typed": "yes"}))
    with django_capture_on_commit_callbacks(execute=True):
        assert root.post(url, {"typed": "zed"}).status_code == 302
    assert (traces(), Piece.objects.count(), exported(room.course)) == ([], 0, others)
    assert zed.attempt().status_code == 401


def test_the_command_erases_a_seat_with_no_account_only_when_told(room):
    imported(room, "Name,Email\nZed,zed@example.edu\n")
    with pytest.raises(Invalid, match="would erase Zed"):
        call_command("erase_person", "ZED@example.edu", "--course", "ml")
    call_command("erase_person", "ZED@example.edu", "--course", "ml", "--yes", stdout=io.StringIO())
    assert traces() == []


def test_someone_who_has_marked_others_is_not_erased(zed, instructor):
    before = everything_stored()
    with pytest.raises(Invalid, match="Only a student"):
        call_command("erase_person", "instructor", "--yes")
    assert everything_stored() == before
    Enrollment.objects.filter(pk=instructor.seat.pk).update(role=Role.STUDENT)
    before = everything_stored()
    with pytest.raises(Invalid, match="Only a student"):
        call_command("erase_person", "instructor", "--yes")
    assert everything_stored() == before
