"""How far a report has come. Its jobs are the truth, so nothing here is stored."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from analytics.models import Job, Watcher
from labs.models import Report

Step = Literal["preview", "result"]
STEPS: tuple[Step, ...] = ("preview", "result")


def slot(report: Report, step: Step) -> str:
    return f"report:{report.pk}:{step}"


@dataclass(frozen=True)
class Stage:
    """A job is None where it has not been asked for, or was cancelled."""

    report: Report
    preview: Job | None
    result: Job | None

    @property
    def under_way(self) -> Job | None:
        return next((job for job in (self.preview, self.result) if job and job.is_unfinished), None)

    @property
    def preview_key(self) -> str:
        """Names the preview's output, once there is one."""
        return _key_if_done(self.preview)

    @property
    def result_key(self) -> str:
        return _key_if_done(self.result)

    @property
    def fault(self) -> str:
        return next((job.error for job in (self.preview, self.result) if job and job.state == Job.State.FAILED), "")

    @property
    def status(self) -> tuple[str, str]:
        """A tone and a few words, for the list."""
        if self.under_way:
            return "now", "Computing" if self.preview_key else "Reading"
        if self.result_key:
            return "good", "Ready"
        if self.fault:
            return "warn", "Needs a change" if self.preview_key else "Could not be read"
        return "plain", "Choose the columns" if self.preview_key and not self.report.choices else "Cancelled"


def stages_of(reports: Iterable[Report]) -> list[Stage]:
    reports = list(reports)
    slots = [slot(report, step) for report in reports for step in STEPS]
    watchers = Watcher.objects.filter(seat__in={report.seat_id for report in reports}, slot__in=slots)
    jobs = {watcher.slot: watcher.job for watcher in watchers.select_related("job")}
    return [Stage(report, *(jobs.get(slot(report, step)) for step in STEPS)) for report in reports]


def stage_of(report: Report) -> Stage:
    return stages_of([report])[0]


def _key_if_done(job: Job | None) -> str:
    return job.key if job and job.state == Job.State.DONE else ""
