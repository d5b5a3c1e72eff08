from decimal import Decimal

from django.db import models

from courseware.models import Enrollment, User, WrittenOnce
from grading.lti import models as lti  # noqa: F401 (registers them)
from labs.models import Attempt, Lab, LabVersion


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
    # For a lab that counts by completion.
    tasks = models.PositiveIntegerField()
    tasks_attempted = models.PositiveIntegerField()

    class Meta:
        constraints = [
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
        """In this order, a submission's last event is its score."""
        return self.order_by("submission_id", "id")


class Grade(WrittenOnce):
    """One event in a submission's history. Each holds the whole score as it then stood."""

    class Kind(models.TextChoices):
        AUTOMATIC = "automatic", "Automatic score"
        MARK = "mark", "Mark"
        REGRADE = "regrade", "Regrade"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="grades")
    kind = models.CharField(max_length=16, choices=Kind)
    version = models.ForeignKey(LabVersion, models.PROTECT, related_name="+", verbose_name="keys of")
    score = models.DecimalField(max_digits=10, decimal_places=2)
    max_score = models.DecimalField(max_digits=10, decimal_places=2)
    # By block id, the points that the keys give as a decimal string, or null where a person must mark it.
    scored = models.JSONField()
    # By block id, what staff gave in their place: `points`, `comment`, `ticked` and a `stamp`.
    marks = models.JSONField(default=dict)
    note = models.TextField(blank=True)
    hint_price = models.DecimalField(max_digits=10, decimal_places=2)
    awaiting_marking = models.BooleanField()
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField()

    objects = GradeEvents()

    def __str__(self) -> str:
        return f"{self.score} out of {self.max_score}"

    @property
    def parts(self) -> dict[str, str | None]:
        return self.scored | {id: mark["points"] for id, mark in self.marks.items() if id in self.scored}


class Ruling(WrittenOnce):
    """A decision on a whole lab. The latest one stands, whatever is handed in or regraded afterwards."""

    class Kind(models.TextChoices):
        OVERRIDE = "override", "Override"
        EXCUSAL = "excusal", "Excused"
        LIFTED = "lifted", "Override or excusal lifted"

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="rulings")
    kind = models.CharField(max_length=16, choices=Kind)
    points = models.DecimalField(max_digits=10, decimal_places=2, null=True)
    out_of = models.DecimalField(max_digits=10, decimal_places=2)
    reason = models.TextField()
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.get_kind_display()


class Result(models.Model):
    """The grade that an attempt's events add up to. Only `grading.results` writes it, in each event's transaction."""

    class State(models.IntegerChoices):
        GRADED = 0
        AWAITING = 1, "Awaiting marking"
        EXCUSED = 2
        OVERRIDDEN = 3

    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True, related_name="result")
    # Repeated from the attempt, so that an export reads this table alone. Checking the lab's key would make a
    # submission wait for the lab's row, which a lock holds while it waits for that submission's attempt.
    seat = models.ForeignKey(Enrollment, models.PROTECT, related_name="+")
    lab = models.ForeignKey(Lab, models.PROTECT, related_name="results", db_constraint=False)
    is_trial = models.BooleanField()

    state = models.PositiveSmallIntegerField(choices=State)
    # The score of the submission that counts. A ruling needs none.
    grade = models.ForeignKey(Grade, models.CASCADE, null=True, related_name="+")
    # Whole numbers, which read several times faster than decimals.
    hundredths = models.BigIntegerField()
    hundredths_possible = models.BigIntegerField()
    days_late = models.PositiveIntegerField(default=0)
    penalty = models.PositiveSmallIntegerField("percentage lost", default=0)
    # The ids of the questions that await a mark, with a space on each side of each.
    unmarked = models.TextField(blank=True)

    # Keeps two markers from being handed the same student. Their marks are guarded apart from this.
    claimed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    claimed_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        if self.state in (self.State.GRADED, self.State.OVERRIDDEN):
            return f"{self.points.normalize():f} of {self.out_of.normalize():f}"
        return self.get_state_display()

    @property
    def points(self) -> Decimal:
        return Decimal(self.hundredths) / 100

    @property
    def out_of(self) -> Decimal:
        return Decimal(self.hundredths_possible) / 100

    @property
    def is_awaiting(self) -> bool:
        return self.state == self.State.AWAITING

    @property
    def is_excused(self) -> bool:
        return self.state == self.State.EXCUSED

    @property
    def is_overridden(self) -> bool:
        return self.state == self.State.OVERRIDDEN


class RubricItem(models.Model):
    """Something to tick while marking one question. With no points, it is a reusable comment."""

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="rubric")
    block = models.CharField(max_length=64)
    words = models.CharField(max_length=500)
    points = models.DecimalField(max_digits=8, decimal_places=2, null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.words
