from django.core.validators import RegexValidator
from django.db import models

from courseware.models import Course, Enrollment, Role, User
from courseware.project.environment import SAFE_ADDRESS
from labs.models import Lab

validate_address = RegexValidator(rf"\A(?:{SAFE_ADDRESS.pattern})\Z", "Give an address that starts with https://.")


class Platform(models.Model):
    name = models.CharField(max_length=100, help_text="As staff know it, such as Canvas.")
    issuer = models.CharField(max_length=255, help_text="Moodle calls it the platform ID.")
    client_id = models.CharField("client ID", max_length=255)
    deployments = models.TextField("deployment IDs", help_text="One on each line.")
    auth_url = models.CharField("authorisation URL", max_length=500, validators=[validate_address])
    token_url = models.CharField("token URL", max_length=500, validators=[validate_address])
    keys_url = models.CharField("key set URL", max_length=500, validators=[validate_address])
    audience = models.CharField(
        "token audience", max_length=500, blank=True, help_text="Only where it is not the token URL, as in Brightspace."
    )
    is_active = models.BooleanField("in use", default=True, help_text="Untick it to stop launches and grades.")

    class Meta:
        verbose_name = "LMS platform"
        ordering = ["name", "id"]
        constraints = [
            # Every hosted Canvas has the same issuer.
            models.UniqueConstraint(
                fields=["issuer", "client_id"],
                name="one_platform_per_client",
                violation_error_message="That issuer and client ID are registered already.",
            )
        ]

    def __str__(self) -> str:
        return self.name


class ToolKey(models.Model):
    """The site's one signing key. It is in the database, so that every process and a restored site have it."""

    pem = models.TextField()

    def __str__(self) -> str:
        return "The site’s LTI key"


class UsedNonce(models.Model):
    value = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.value


class Identity(models.Model):
    """An account that a platform's user has been given, or has shown to be theirs."""

    platform = models.ForeignKey(Platform, models.PROTECT, related_name="+")
    subject = models.CharField(max_length=255)
    user = models.ForeignKey(User, models.CASCADE, related_name="lms_identities")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["platform", "subject", "user"], name="one_identity_per_account")]

    def __str__(self) -> str:
        return self.subject


class Link(models.Model):
    """A course in a platform, and the course here that it leads to."""

    platform = models.ForeignKey(Platform, models.PROTECT, related_name="+")
    deployment = models.CharField(max_length=255)
    context = models.CharField(max_length=255)
    course = models.ForeignKey(Course, models.CASCADE, related_name="lms_links")
    title = models.CharField(max_length=200)
    members_url = models.TextField(blank=True)
    columns_url = models.TextField(blank=True)
    columns_scope = models.TextField(blank=True)
    synced_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["platform", "deployment", "context"], name="one_link_per_context")
        ]

    def __str__(self) -> str:
        return f"{self.title}, in {self.platform}"


class Member(models.Model):
    """Whose grades go to which of the platform's users. By itself it signs nobody in."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="members")
    subject = models.CharField(max_length=255)
    seat = models.ForeignKey(Enrollment, models.CASCADE, related_name="lms_members")
    # As the platform last gave it. The seat follows a change, and otherwise keeps what an instructor set here.
    role = models.CharField(max_length=16, choices=Role)
    has_left = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["link", "subject"], name="one_member_per_subject"),
            # A grade must not reach two people.
            models.UniqueConstraint(fields=["link", "seat"], name="one_member_per_seat"),
        ]

    def __str__(self) -> str:
        return self.subject


class Column(models.Model):
    """A line item: the column of the platform's gradebook that holds one lab."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="columns")
    lab = models.ForeignKey(Lab, models.CASCADE, related_name="lms_columns")
    url = models.CharField(max_length=1_000)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "url"], name="one_column_per_address")]

    def __str__(self) -> str:
        return str(self.lab)


class Passback(models.Model):
    """One student's cell in one column. The table is the queue: a row with a `next_try` has work to do."""

    class State(models.IntegerChoices):
        NONE = 0, "No grade yet"
        HELD = 1, "Held back"
        WAITING = 2
        SENT = 3
        REFUSED = 4

    column = models.ForeignKey(Column, models.CASCADE, related_name="cells")
    member = models.ForeignKey(Member, models.CASCADE, related_name="cells")
    state = models.PositiveSmallIntegerField(choices=State, default=State.NONE)
    note = models.CharField(max_length=400, blank=True)
    # What the state was decided from, so that one query finds every cell that is out of date.
    basis = models.TextField(blank=True)
    # What the platform has. Empty for nothing, and a question mark where an answer may have been lost.
    held = models.CharField(max_length=100, blank=True)
    stamped_at = models.DateTimeField(null=True)
    tries = models.PositiveIntegerField(default=0)
    next_try = models.DateTimeField(null=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "member"], name="one_cell_per_member")]

    def __str__(self) -> str:
        return self.get_state_display()
