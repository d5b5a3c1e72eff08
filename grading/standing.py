"""Where a student stands on one lab. The course page and the lab page say it in the same words."""

from dataclasses import dataclass
from functools import cached_property

from grading import submissions
from grading.models import Grade, Result
from grading.results import shown_result
from labs import outline
from labs.access import Access, may_practise
from labs.blocks.base import Status
from labs.models import Attempt
from labs.work import Work


@dataclass(frozen=True)
class Standing:
    attempt: Attempt
    work: Work
    grade: Grade | None
    access: Access

    @cached_property
    def steps(self) -> list[outline.Step]:
        return outline.steps(self.work)

    @cached_property
    def tally(self) -> tuple[int, int]:
        return outline.tally(self.work, self.steps)

    @property
    def unfinished(self) -> int:
        return self.tally[1] - self.tally[0]

    @property
    def next_step(self) -> outline.Step | None:
        return next((step for step in self.steps if step.is_unfinished), None)

    @cached_property
    def has_changed(self) -> bool:
        return submissions.has_changed(self.attempt, self.work, self.grade.submission if self.grade else None)

    @property
    def submissions_left(self) -> int:
        return submissions.submissions_left(self.attempt, self.work, self.grade.submission if self.grade else None)

    @property
    def can_submit(self) -> bool:
        return self.access.is_open and self.submissions_left > 0 and (self.has_changed or not self.grade)

    @property
    def submitted_at(self) -> str:
        return self.attempt.lab.course.local_time(self.grade.submission.submitted_at) if self.grade else ""

    @property
    def result(self) -> Result | None:
        return shown_result(self.attempt)

    @property
    def rule(self) -> str:
        return self.access.terms.in_words(self.attempt.lab)

    @property
    def days_late(self) -> int:
        """Of the latest submission, whether or not its score shows."""
        zone = self.attempt.lab.course.zone
        return self.access.terms.days_late(self.grade.submission.submitted_at, zone) if self.grade else 0

    @property
    def may_practise(self) -> bool:
        return may_practise(self.access, self.attempt.lab)

    @cached_property
    def status(self) -> Status:
        if self.grade and self.has_changed and self.can_submit:
            return Status("warn", "Changed since handed in")
        if self.grade:
            return Status("good", "Handed in late" if self.days_late else "Handed in")
        return Status("now", "In progress") if self.has_changed else Status("plain", "Not started")
