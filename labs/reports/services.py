"""Every change to a report."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from analytics import datasets
from analytics.digests import digest_of
from analytics.jobs import queue
from analytics.jobs.report import Assessment, Preview
from analytics.jobs.spec import Spec
from analytics.models import Dataset, Job, JobData
from courseware import audit
from courseware.models import Enrollment, User
from courseware.refusals import Conflict, Invalid, NotFound
from courseware.roles import NO_SUCH_COURSE, seats_of
from labs.models import Report
from labs.reports.limits import Room
from labs.reports.stages import STEPS, Step, slot, stage_of


def report_for(actor: User, course_slug: str, pk: int) -> Report:
    return _own(actor, Report.objects.filter(pk=pk, seat__course__slug=course_slug).select_related("seat__course"))


def upload(*, actor: User, seat: Enrollment, name: str, data: bytes, now: datetime) -> Report:
    """Keep a file, and start reading its first rows."""
    if not seats_of(actor).filter(pk=seat.pk).exists():
        raise NotFound(NO_SUCH_COURSE)
    if not data:
        raise Invalid("That file is empty.")
    Room.of(actor).require(len(data))
    digest, label = digest_of(data), datasets.stage(data, now)
    try:
        with transaction.atomic():
            _take_turn(actor)
            Room.of(actor).require(len(data))
            # Someone who has the same file may delete it just as it is found to be stored already.
            while not _held_dataset(digest):
                datasets.adopt(digest, label, len(data), now)
            report = Report.objects.create(seat=seat, dataset_id=digest, name=name, uploaded_at=now)
            _ask(report, "preview", Preview(dataset=digest), now)
            audit.record(actor, "uploaded", report, course=seat.course, at=now, size=len(data))
    finally:
        datasets.discard(label)
    return report


@transaction.atomic
def read_sheet(*, actor: User, report: Report, sheet: str, now: datetime) -> None:
    """Start again from the preview: of another sheet, or after cancelling."""
    report = _held(actor, report)
    if sheet != report.sheet:
        if sheet and sheet not in _preview(report).get("sheets", ()):
            raise Invalid("The file has no such sheet.")
        _drop(report, "result")
        report.sheet, report.choices = sheet, {}
        report.save()
    _ask(report, "preview", Preview(dataset=report.dataset_id, sheet=sheet or None), now)


@transaction.atomic
def choose(*, actor: User, report: Report, choices: dict[str, Any], now: datetime) -> None:
    """Compute the report with these choices, in place of any earlier one."""
    report = _held(actor, report)
    if not (preview := _preview(report)):
        raise Conflict("This file has not been read yet.")
    _ask(report, "result", Assessment(dataset=report.dataset_id, sheet=preview["sheet"], **choices), now)
    report.choices = choices
    report.save()


@transaction.atomic
def cancel(*, actor: User, report: Report, now: datetime) -> None:
    """Stop whatever is under way. A job that has just finished is kept."""
    stage = stage_of(_held(actor, report))
    if stage.under_way:
        _drop(stage.report, "result" if stage.preview_key else "preview")


@transaction.atomic
def delete(*, actor: User, report: Report, now: datetime) -> None:
    report = _held(actor, report)
    audit.record(actor, "deleted", report, course=report.seat.course, at=now)
    remove_report(report)


def remove_report(report: Report) -> None:
    """With its file and all that was computed from it, unless another report has them too."""
    dataset = _held_dataset(report.dataset_id)
    for step in STEPS:
        _drop(report, step)
    report.delete()
    if dataset and not dataset.reports.exists():
        datasets.forget(dataset.pk)


def _own(actor: User, reports: QuerySet[Report]) -> Report:
    report = reports.filter(seat__in=seats_of(actor)).first()
    if report is None:
        raise NotFound("There is no such report among yours.")
    return report


def _take_turn(actor: User) -> None:
    """One person's changes take turns, so that the limits hold. The job queue takes the same lock."""
    list(User.objects.select_for_update(no_key=True).filter(pk=actor.pk).values_list("pk"))


def _held(actor: User, report: Report) -> Report:
    _take_turn(actor)
    return _own(actor, Report.objects.filter(pk=report.pk))


def _held_dataset(digest: str) -> Dataset | None:
    return Dataset.objects.select_for_update().only("pk").filter(pk=digest).first()


def _preview(report: Report) -> dict[str, Any]:
    key = stage_of(report).preview_key
    return queue.output_of(key) if key else {}


def _ask(report: Report, step: Step, spec: Spec, now: datetime) -> None:
    earlier = getattr(stage_of(report), step)
    queue.request(seat=report.seat, slot=slot(report, step), spec=spec, now=now)
    _forget_if_unwatched(earlier)


def _drop(report: Report, step: Step) -> None:
    job = getattr(stage_of(report), step)
    queue.detach(seat=report.seat, slot=slot(report, step))
    _forget_if_unwatched(job)


def _forget_if_unwatched(job: Job | None) -> None:
    """Call it while the queue's lock on the job is held. The bare row stays, as that of any cancelled job does."""
    if job and not job.watchers.exists():
        # An error can quote a cell of the file.
        Job.objects.filter(pk=job.pk).update(state=Job.State.CANCELLED, error="")
        JobData.objects.filter(job=job).delete()
