"""The sample course that `demo` serves."""

from datetime import datetime

from courseware import accounts
from courseware.courses import save_course
from courseware.models import Course, Enrollment, Role, User
from courseware.seats import enroll
from grading.sample_class import add_class
from labs import shipped
from labs.format.document import UNVARIED
from labs.versions import publish_checked

SLUG = "judging-models"
PEOPLE = {Role.INSTRUCTOR: "Sample Instructor", Role.TA: "Sample TA", Role.STUDENT: "Sample Student"}


def set_up(now: datetime) -> dict[str, str]:
    """Make or refresh the sample course, keeping any work in it. Returns a new password for each login."""
    is_new = not Course.objects.filter(slug=SLUG).exists()
    course = Course.objects.filter(slug=SLUG).first() or save_course(actor=None, course=_new_course(), now=now)
    for slug, document in shipped.labs().items():
        # A lab that the demo's instructor has edited is left as it is.
        if not course.labs.filter(slug=slug, version__published_by__isnull=False).exists():
            publish_checked(actor=None, course=course, slug=slug, document=document, now=now)
    passwords = {}
    for role, name in PEOPLE.items():
        enroll(actor=None, course=course, login=role.value, role=role, name=name, now=now)
        user = User.objects.get(username__iexact=role.value)
        passwords[role.value] = accounts.random_password()
        user.set_password(passwords[role.value])
        user.save(update_fields=["password"])
    _give_unvaried_labs(course.seats.get(user__username__iexact=Role.STUDENT.value), now)
    if is_new:
        add_class(course, now)
    return passwords


def _give_unvaried_labs(seat: Enrollment, now: datetime) -> None:
    """The sample student sees the figures that the docs quote. Other students get variants as usual."""
    for lab in seat.course.labs.all():
        unvaried = {"version": lab.version, "seed": UNVARIED}
        seat.attempts.get_or_create(
            lab=lab, is_practice=False, defaults={**unvaried, "is_trial": False, "started_at": now}
        )
        seat.attempts.filter(lab=lab, is_practice=False, revision=0, hints_shown={}, submissions=None).update(
            **unvaried
        )


def _new_course() -> Course:
    summary = "A sample course on one question: when a model looks good, how would you know that it is?"
    return Course(slug=SLUG, title="Judging models", summary=summary, tas_extend=True)
