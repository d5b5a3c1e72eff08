from django.db import models

from courseware.models import Enrollment, WrittenOnce


class Dataset(WrittenOnce):
    """A file, addressed by its content. It lives in the database so that any web process or worker can read it."""

    digest = models.CharField(max_length=64, primary_key=True)
    label = models.CharField(max_length=32, unique=True, help_text="That of its pieces.")
    size = models.PositiveIntegerField()
    stored_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.digest[:12]


class Piece(WrittenOnce):
    """Part of a file. It is written before its dataset, and deleted after it."""

    label = models.CharField(max_length=32)
    number = models.PositiveIntegerField()
    stored_at = models.DateTimeField()
    # Last, since SQLite reads through a large value to reach the columns after it.
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["label", "number"], name="one_piece_per_number")]

    def __str__(self) -> str:
        return f"{self.label} {self.number}"


class Job(models.Model):
    """The truth about a computation. A Celery message only wakes a worker, which then claims a row here."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    # A hash of the kind and all its inputs, so that equal requests meet in one row.
    key = models.CharField(max_length=64, primary_key=True)
    kind = models.CharField(max_length=32)
    state = models.CharField(max_length=16, choices=State)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    queued_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)

    # Counts every claim, and so also names the current one: a worker whose lease ran out can write nothing.
    claims = models.PositiveIntegerField(default=0)
    interruptions = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queued_at"], name="jobs_by_state")]

    def __str__(self) -> str:
        return f"{self.kind} {self.key[:12]}"

    @property
    def is_unfinished(self) -> bool:
        return self.state in UNFINISHED


UNFINISHED = (Job.State.QUEUED, Job.State.RUNNING)


class JobData(models.Model):
    """A job's bulk, apart from the row that is polled and updated several times a second."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="data")
    # Emptied when the job ends, since whoever asks again brings it again.
    input = models.BinaryField()
    output = models.BinaryField()

    def __str__(self) -> str:
        return str(self.job_id)


class Watcher(models.Model):
    """A seat's interest in a job. A job that loses its last watcher is cancelled."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="watchers")
    seat = models.ForeignKey(Enrollment, models.CASCADE, related_name="+")
    slot = models.CharField(max_length=128, help_text="What the seat wants it for, such as one block of one lab.")

    class Meta:
        # Asking again for the same purpose replaces the earlier request.
        constraints = [models.UniqueConstraint(fields=["seat", "slot"], name="one_job_per_slot")]

    def __str__(self) -> str:
        return self.slot
