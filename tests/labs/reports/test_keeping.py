import pytest
from django.test import Client
from django.utils import timezone

from analytics.jobs import working
from analytics.models import Dataset, Job, JobData, Watcher
from courseware.models import AuditEntry, Enrollment, Role
from courseware.refusals import NotFound
from labs.models import Report
from labs.reports import limits, services
from tests.classroom import Classroom
from tests.labs.reports.owner import Owner, churn, csv, words

FILE = csv(churn(60))


def test_a_report_is_listed_for_its_owner_and_for_nobody_else(room, owner):
    owner.upload(FILE, "secret-model.csv")
    assert owner.list_url in owner.client.get("/courses/ml/").content.decode()
    assert "secret-model.csv" in words(owner.client.get(owner.list_url))
    for role in Role:
        other = Owner(room.seat(role.value, role))
        assert "secret-model" not in words(other.client.get(other.list_url))
        assert other.client.get(owner.url).status_code == 404
        with pytest.raises(NotFound):
            services.delete(actor=other.seat.user, report=Report.objects.get(), now=timezone.now())
    assert "secret-model" not in str(list(AuditEntry.objects.values()))


def test_deleting_removes_the_file_and_the_outputs_once_nobody_else_has_them(room, owner):
    twin = Owner(room.seat("twin"))
    for person in (owner, twin):
        person.upload(FILE).make()
    assert (Dataset.objects.count(), JobData.objects.count()) == (1, 2)
    assert "deleted" in words(owner.post("delete/"))
    assert owner.get().status_code == 404
    assert (Dataset.objects.count(), JobData.objects.count()) == (1, 2)
    assert twin.frames()
    twin.post("delete/")
    assert [model.objects.count() for model in (Report, Dataset, JobData, Watcher)] == [0] * 4
    assert "Move the threshold" in words(owner.upload(FILE).make())


def test_deleting_forgets_a_refusal_that_quotes_the_file(owner):
    assert "private" in words(owner.upload(FILE + b"60,monthly,north,yes,private\n").make())
    owner.post("delete/")
    assert set(Job.objects.values_list("error", flat=True)) == {""}


def test_new_choices_replace_the_old_output_and_an_old_page_gets_no_frames(owner):
    owner.upload(FILE).make(fn=2)
    old = owner.frames_url()
    owner.make(fn=3)
    assert JobData.objects.count() == 2
    assert owner.client.get(old).status_code == 404


def test_cancelling_stops_the_job_and_keeps_the_file_and_the_choices(owner):
    owner.send(FILE)
    assert owner.get("progress/").json() == {"job": {"share": 0, "words": "Waiting to start."}}
    assert "You cancelled before this file was read" in words(owner.post("cancel/"))
    assert Job.objects.get().state == "cancelled"
    owner.post("sheet/")
    working.work()
    assert "Computing your report" in words(owner.ask(fn=7))
    page = owner.post("cancel/")
    assert ("You cancelled this report" in words(page), page.context["form"]["fn"].value()) == (True, "7")
    assert owner.get("progress/").json() == {"job": None}


def test_cancelling_too_late_keeps_the_result(owner):
    owner.upload(FILE).make()
    assert "Move the threshold" in words(owner.post("cancel/"))


def test_a_file_that_is_too_large_is_refused_before_it_is_read(owner):
    owner.client.handler.enforce_csrf_checks = True
    response = owner.send(FILE, CONTENT_LENGTH=str(251 * 10**6))
    assert (response.status_code, "at most 250 MB" in words(response)) == (413, True)
    assert not response.wsgi_request._read_started


def test_an_upload_needs_the_forms_token(owner):
    owner.client = Client(enforce_csrf_checks=True)
    owner.client.force_login(owner.seat.user)
    assert (owner.send(FILE).status_code, Report.objects.count()) == (403, 0)


def test_a_body_that_the_server_has_cut_short_is_not_taken_for_a_file(owner, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = len(FILE)
    response = owner.send(FILE, headers={"Transfer-Encoding": "chunked"})
    assert (response.status_code, "must state its length" in words(response)) == (413, True)


def test_the_limits_cover_all_of_a_persons_courses(owner, monkeypatch):
    elsewhere = Owner(Enrollment.objects.create(course=Classroom("other").course, user=owner.seat.user, name="O"))
    monkeypatch.setattr(limits, "MAX_KEPT", 2 * len(FILE))
    owner.send(FILE)
    response = elsewhere.send(FILE + b"\n")
    assert (response.status_code, "Delete a report to make room" in words(response)) == (413, True)
    assert elsewhere.send(FILE).status_code == 302
    monkeypatch.setattr(limits, "MAX_REPORTS", 2)
    assert (owner.send(b"a").status_code, Report.objects.count()) == (429, 2)


def test_an_upload_that_the_queue_has_no_room_for_leaves_nothing_behind(owner):
    statuses = [owner.send(FILE + b"\n" * n).status_code for n in range(4)]
    assert (statuses, Report.objects.count(), Dataset.objects.count()) == ([302, 302, 302, 429], 3, 3)


def test_an_empty_file_is_refused_at_once(owner):
    response = owner.send(b"")
    assert (response.status_code, "That file is empty" in words(response)) == (400, True)
