from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, ClassVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from analytics.models import Dataset
from courseware.models import Course, Enrollment, Section, User, WrittenOnce, validate_slug
from courseware.prepared import Prepared, Slot

PRACTICE = "-practice"
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class RealLabs(models.Manager["Lab"]):
    def get_queryset(self) -> "models.QuerySet[Lab]":
        return super().get_queryset().filter(preview_of="")


class Lab(models.Model):
    class Counting(models.TextChoices):
        SCORE = "score", "By score"
        COMPLETION = "completion", "By completion: the share of its steps that were attempted, right or wrong"
        NONE = "none", "Not at all"

    class Showing(models.TextChoices):
        AS_WRITTEN = "", "As the lab’s text says"
        RELEASE = "release", "Once staff release it, and the lab has closed"
        SUBMIT = "submit", "On handing in, which can give quiz keys away"

    course = models.ForeignKey(Course, models.PROTECT, related_name="labs")
    slug = models.CharField(
        max_length=64, validators=[validate_slug], help_text="The lab's name in addresses and exported grades."
    )
    title = models.CharField(max_length=200, editable=False)
    position = models.PositiveIntegerField(default=1, help_text="Labs are listed from the lowest position.")
    # Empty only inside the transaction that publishes the first version.
    version = models.ForeignKey("LabVersion", models.PROTECT, null=True, editable=False, related_name="+")
    uses_variants = models.BooleanField(
        "give students their own data",
        default=True,
        help_text="Where the lab has variants. A change reaches only the students who have not opened it.",
    )
    worth = models.DecimalField(
        max_digits=8,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal("0.01"))],
        help_text="Scores are scaled to this many points. Leave it empty to keep the lab’s own.",
    )
    counts = models.CharField(max_length=16, choices=Counting, default=Counting.SCORE)
    show_score = models.CharField("score shows", max_length=16, choices=Showing, blank=True)
    late_penalty = models.PositiveSmallIntegerField(
        default=0,
        validators=[MaxValueValidator(100)],
        help_text="The percentage of the score that is lost for each day, or part of one, after the due time.",
    )
    marks_anonymously = models.BooleanField("hide names while marking", default=False)
    released_at = models.DateTimeField("scores released", null=True, editable=False)
    # From a regrade on, work that is handed in on an earlier version is scored by this one's keys.
    regraded_to = models.ForeignKey("LabVersion", models.PROTECT, null=True, editable=False, related_name="+")
    regrade_only_raises = models.BooleanField(default=False, editable=False)
    # Every closing time up to this one has been acted on.
    settled_at = models.DateTimeField(default=LONG_AGO, editable=False)
    # An author's preview is a lab that only their own attempt leads to. This names the text that it shows.
    preview_of = models.CharField(max_length=64, blank=True, editable=False)

    objects: ClassVar[RealLabs] = RealLabs()
    with_previews: ClassVar["models.Manager[Lab]"] = models.Manager()

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            # The slug is the lab's address, and its column in an export.
            models.UniqueConstraint(
                fields=["course", "slug"],
                name="one_lab_per_slug",
                violation_error_message="This course already has a lab with that slug.",
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def started(self) -> "models.QuerySet[Attempt]":
        """The students' attempts that hold some work."""
        return self.attempts.filter(is_trial=False, revision__gt=0)

    @property
    def locks(self) -> "models.QuerySet[Lock]":
        return Lock.objects.filter(lab=self)

    @property
    def out_of(self) -> Decimal:
        return self.worth or self.live_version.max_score

    @property
    def live_version(self) -> "LabVersion":
        assert self.version is not None
        return self.version


class LabVersion(WrittenOnce):
    lab = models.ForeignKey(Lab, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    source = models.TextField()
    digest = models.CharField(max_length=64)
    # For each table that the text does not hold, the digest of a dataset with its columns.
    tables = models.JSONField(default=dict)
    # For each image or notebook, by name, its digest, kind, width and height.
    attachments = models.JSONField(default=dict)
    # For each table that an instructor replaced, the `dataset`'s digest, its `name`, and which `columns` were taken.
    bindings = models.JSONField(default=dict)
    is_preview = models.BooleanField(default=False)
    seeds = models.JSONField("pool of variants", default=list)
    max_score = models.DecimalField(max_digits=10, decimal_places=2)
    published_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    published_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lab", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"


class Draft(models.Model):
    """A lab's text between publishings. The course's instructors share it."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="drafts")
    slug = models.CharField(max_length=64, validators=[validate_slug])
    # The version that it was begun from. None for a new lab.
    base = models.ForeignKey(LabVersion, models.SET_NULL, null=True, related_name="+")
    source = models.TextField()
    attachments = models.JSONField(default=dict)
    saved_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    saved_at = models.DateTimeField()

    class Meta:
        ordering = ["-saved_at"]
        constraints = [models.UniqueConstraint(fields=["course", "slug"], name="one_draft_per_lab")]

    def __str__(self) -> str:
        return self.slug


class CourseTable(models.Model):
    """A table that an instructor uploaded. A version that uses it holds its digest."""

    course = models.ForeignKey(Course, models.PROTECT, related_name="datasets")
    name = models.CharField(max_length=100, help_text="A lab’s text can read it by this name, as a table’s file.")
    stored = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    rows = models.PositiveIntegerField()
    uploaded_at = models.DateTimeField()

    class Meta:
        verbose_name = "dataset"
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["course", "name"],
                name="one_dataset_per_name",
                violation_error_message="This course already has a dataset with that name.",
            )
        ]

    def __str__(self) -> str:
        return self.name


class HintLadder(WrittenOnce):
    version = models.ForeignKey(LabVersion, models.PROTECT, related_name="ladders")
    block = models.CharField(max_length=64)
    counts = models.JSONField("counts the runs of")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "block"], name="one_ladder_per_block")]

    def __str__(self) -> str:
        return f"Hints for {self.block}"


class HintRung(WrittenOnce):
    ladder = models.ForeignKey(HintLadder, models.PROTECT, related_name="rungs")
    number = models.PositiveIntegerField()
    after = models.PositiveIntegerField("opens after runs")
    title = models.CharField(max_length=100, blank=True)
    text = models.TextField()
    price = models.DecimalField(max_digits=10, decimal_places=2)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["ladder", "number"], name="one_rung_per_number")]

    def __str__(self) -> str:
        return f"Hint {self.number}"


class Rule(models.Model):
    """A lock, a schedule or an extension. They share a table, so that a save reads all three in one statement."""

    class Kind(models.TextChoices):
        LOCK = "lock"
        SCHEDULE = "schedule"
        EXTENSION = "extension"

    own_kind: ClassVar[str] = ""

    kind = models.CharField(max_length=16, choices=Kind, editable=False)
    lab = models.ForeignKey(Lab, models.PROTECT, related_name="rules")
    section = models.ForeignKey(Section, models.PROTECT, null=True, blank=True, related_name="+")
    seat = models.ForeignKey(
        Enrollment, models.PROTECT, null=True, blank=True, related_name="+", verbose_name="student"
    )
    # An empty time is taken from the wider rule.
    opens_at = models.DateTimeField("opens", null=True, blank=True)
    due_at = models.DateTimeField("due", null=True, blank=True)
    closes_at = models.DateTimeField("closes", null=True, blank=True)
    reason = models.CharField(max_length=200, blank=True)
    made_at = models.DateTimeField(editable=False)

    class Meta:
        # Removing a rule must end its effect, so no second one may lie under it.
        constraints = [
            models.UniqueConstraint(fields=["lab", "kind", "seat"], name="one_rule_per_student"),
            models.UniqueConstraint(fields=["lab", "kind", "section"], name="one_rule_per_section"),
            models.UniqueConstraint(
                fields=["lab", "kind"], condition=models.Q(seat=None, section=None), name="one_rule_per_class"
            ),
            models.CheckConstraint(condition=models.Q(seat=None) | models.Q(section=None), name="a_rule_has_one_scope"),
        ]

    def __str__(self) -> str:
        return f"{self.lab}, for {self.seat or self.section or 'the class'}"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.own_kind and not args:
            self.kind = self.own_kind


class RulesOfKind(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet:
        return super().get_queryset().filter(kind=self.model.own_kind)


class Lock(Rule):
    own_kind = Rule.Kind.LOCK
    objects: ClassVar["models.Manager[Lock]"] = RulesOfKind()

    class Meta:
        proxy = True


class Schedule(Rule):
    own_kind = Rule.Kind.SCHEDULE
    objects: ClassVar["models.Manager[Schedule]"] = RulesOfKind()

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = "dates"


class Extension(Rule):
    own_kind = Rule.Kind.EXTENSION
    objects: ClassVar["models.Manager[Extension]"] = RulesOfKind()

    class Meta:
        proxy = True


def rules_on(seat: Enrollment | Slot) -> "models.QuerySet[Rule]":
    """The seat's own, and all that are for a class or a section."""
    return Rule.objects.filter(models.Q(seat=None) | models.Q(seat=seat))


_rules_of_one = Prepared(lambda: rules_on(Slot("seat")).filter(lab=Slot("lab")))


class Attempt(models.Model):
    seat = models.ForeignKey(Enrollment, models.PROTECT, related_name="attempts")
    lab = models.ForeignKey(Lab, models.PROTECT, related_name="attempts")
    version = models.ForeignKey(LabVersion, models.PROTECT, related_name="+")
    # The digests of the versions that it has been moved from, oldest first. Its tables are theirs.
    earlier = models.JSONField(default=list)
    seed = models.PositiveIntegerField("variant", default=0)
    is_trial = models.BooleanField("ungraded", help_text="A trial by staff, or a student’s practice.")
    is_practice = models.BooleanField(default=False)
    started_at = models.DateTimeField()

    answers = models.JSONField(default=dict)
    revision = models.PositiveIntegerField(default=0)
    # For each answer, the revision that last wrote it.
    revisions = models.JSONField(default=dict)
    saved_at = models.DateTimeField(null=True)
    # Answers that its version has no place for: each one's `block`, `form` and `value`.
    set_aside = models.JSONField(default=list)

    # What the runs and hint reveals add up to, written with them, so that a save reads this row alone.
    gates_passed = models.PositiveIntegerField(default=0)
    committed = models.JSONField(default=list)
    hints_shown = models.JSONField(default=dict)
    # For each block with a job that has not become a run yet, the job's key and the setting that asked for it.
    jobs = models.JSONField(default=dict)

    # A counter, not a time: clocks cannot order a submission against a lock that it raced.
    times_closed = models.PositiveIntegerField(default=0)
    # Set once a closing has been acted on, until the lab reopens.
    closed_at = models.DateTimeField(null=True)
    released_at = models.DateTimeField("score reached the student", null=True)
    keys_shown = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "lab", "is_practice"], name="one_attempt_per_seat")]

    def __str__(self) -> str:
        return f"{self.seat} on {self.lab}"

    @property
    def key(self) -> str:
        """Names this attempt in the browser. An id alone could come round again in a new database."""
        return f"{self.pk}-{self.started_at:%Y%m%d%H%M%S%f}" + PRACTICE * self.is_practice

    @cached_property
    def rules(self) -> list[Rule]:
        """Read once. A write gets its attempt from `holding`, so it reads them after any change that it waited for."""
        return _rules_of_one(seat=self.seat_id, lab=self.lab_id)

    @property
    def is_released(self) -> bool:
        return self.released_at is not None

    @property
    def final(self) -> list[str]:
        """The blocks whose answers can no longer change."""
        return [*self.committed, *self.keys_shown]


class Run(WrittenOnce):
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="runs")
    # An attempt reads the runs of its own version. Moving it judges the originals again, and writes copies.
    version = models.ForeignKey(LabVersion, models.PROTECT, related_name="+")
    is_copy = models.BooleanField(default=False)
    number = models.PositiveIntegerField()
    block = models.CharField(max_length=64)
    value = models.JSONField()
    identity = models.TextField()
    result = models.CharField(max_length=16)
    feedback = models.TextField(blank=True)
    outcome = models.JSONField(null=True)
    at = models.DateTimeField()

    class Meta:
        # A submission names the runs that count by how many there were.
        constraints = [models.UniqueConstraint(fields=["attempt", "version", "number"], name="one_run_per_number")]

    def __str__(self) -> str:
        return f"Run {self.number}"


class HintReveal(WrittenOnce):
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="reveals")
    rung = models.ForeignKey(HintRung, models.PROTECT, related_name="+")
    at = models.DateTimeField()

    class Meta:
        # A priced hint is paid for once.
        constraints = [models.UniqueConstraint(fields=["attempt", "rung"], name="one_reveal_per_rung")]

    def __str__(self) -> str:
        return str(self.rung)


class Report(models.Model):
    """A person's own file of predictions, and how they chose to read it. Nobody else sees it, staff included."""

    seat = models.ForeignKey(Enrollment, models.CASCADE, related_name="reports")
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="reports")
    name = models.CharField(max_length=255, help_text="The file's name, as uploaded.")
    sheet = models.TextField(blank=True, help_text="Empty unless the owner chose one of a workbook's sheets.")
    # Empty until the owner has chosen. They outlast a failed or cancelled job, so that the form comes back filled in.
    choices = models.JSONField(default=dict)
    uploaded_at = models.DateTimeField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        # The audit log shows this to staff, so it leaves the file's name out.
        return f"Report {self.pk}"
