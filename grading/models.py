from django.db import models

from courseware.models import User, WrittenOnce
from labs.models import Attempt, LabVersion


class Submission(WrittenOnce):
    """A frozen copy of an attempt."""

    # Only a trial by staff is ever deleted.
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="submissions")
    number = models.PositiveIntegerField()
    version = models.ForeignKey(LabVersion, models.PROTECT, related_name="+")
    submitted_at = models.DateTimeField()
    is_automatic = models.BooleanField("handed in automatically")
    idempotency_key = models.CharField(max_length=255, blank=True)

    answers = models.JSONField()
    run_count = models.PositiveIntegerField(help_text="The attempt's first so many runs count.")
    hints_shown = models.JSONField()
    gates_passed = models.PositiveIntegerField()
    times_closed = models.PositiveIntegerField()

    class Meta:
        constraints = [
            # The highest number is the one that counts.
            models.UniqueConstraint(fields=["attempt", "number"], name="one_submission_per_number"),
            # A repeated request makes one submission.
            models.UniqueConstraint(
                fields=["attempt", "idempotency_key"],
                condition=~models.Q(idempotency_key=""),
                name="one_submission_per_request",
            ),
        ]

    def __str__(self) -> str:
        return f"Submission {self.number} by {self.attempt}"


class GradeEvents(models.Manager["Grade"]):
    def oldest_first(self) -> "models.QuerySet[Grade]":
        """In this order, an attempt's last event is its current grade."""
        return self.order_by("submission_id", "id")


class Grade(WrittenOnce):
    """One event in a grade's history. The latest event on the latest submission is the grade."""

    class Kind(models.TextChoices):
        AUTOMATIC = "automatic", "Automatic score"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="grades")
    kind = models.CharField(max_length=16, choices=Kind)
    version = models.ForeignKey(LabVersion, models.PROTECT, related_name="+", verbose_name="keys of")
    score = models.DecimalField(max_digits=10, decimal_places=2)
    max_score = models.DecimalField(max_digits=10, decimal_places=2)
    # By block id, the points as a decimal string, or null where a person must mark it.
    parts = models.JSONField()
    hint_price = models.DecimalField(max_digits=10, decimal_places=2)
    awaiting_marking = models.BooleanField()
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField()

    objects = GradeEvents()

    def __str__(self) -> str:
        return f"{self.score} out of {self.max_score}"
