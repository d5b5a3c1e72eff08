"""The sample course that `demo` serves."""

from datetime import datetime
from importlib.resources import files

from courseware import accounts
from courseware.courses import save_course
from courseware.models import Course, Role, User
from courseware.seats import enroll
from labs.versions import publish

SLUG = "judging-models"
PEOPLE = {Role.INSTRUCTOR: "Sample Instructor", Role.TA: "Sample TA", Role.STUDENT: "Sample Student"}


def set_up(now: datetime) -> dict[str, str]:
    """Make or refresh the sample course, keeping any work in it. Returns a new password for each login."""
    course = Course.objects.filter(slug=SLUG).first() or save_course(actor=None, course=_new_course(), now=now)
    for file in sorted((files("labs") / "library").iterdir(), key=lambda file: file.name):
        slug = file.name.removesuffix(".md")
        # A lab that the demo's instructor has edited is left as it is.
        if not course.labs.filter(slug=slug, version__published_by__isnull=False).exists():
            publish(actor=None, course=course, slug=slug, source=file.read_text("utf-8"), now=now)
    passwords = {}
    for role, name in PEOPLE.items():
        enroll(actor=None, course=course, login=role.value, role=role, name=name, now=now)
        user = User.objects.get(username__iexact=role.value)
        passwords[role.value] = accounts.random_password()
        user.set_password(passwords[role.value])
        user.save(update_fields=["password"])
    return passwords


def _new_course() -> Course:
    summary = "A sample course on one question: when a model looks good, how would you know that it is?"
    return Course(slug=SLUG, title="Judging models", summary=summary)
