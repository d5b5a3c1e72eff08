"""Who may see and do what in a course."""

from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce, Lower, NullIf
from django.http import HttpRequest
from rest_framework.request import Request

from courseware.models import Course, Enrollment, Role, Section, User
from courseware.refusals import Forbidden, NotFound

# None is the operator at the command line, who holds the database and so may do anything.
Actor = User | None

STAFF = (Role.TA, Role.INSTRUCTOR)
# The same words whether the course is missing or someone else's.
NO_SUCH_COURSE = "There is no such course, or you are not enrolled in it."


def signed_in(request: HttpRequest | Request) -> User:
    """The account behind a request that has passed a sign-in check."""
    if not isinstance(request.user, User):
        raise Forbidden("Sign in first.")
    return request.user


def seats_of(user: User) -> QuerySet[Enrollment]:
    return Enrollment.objects.filter(user=user, dropped=False)


def seat_in(user: User, course_slug: str) -> Enrollment:
    seat = seats_of(user).select_related("course").filter(course__slug=course_slug).first()
    if seat is None:
        raise NotFound(NO_SUCH_COURSE)
    return seat


def courses_taught_by(user: User) -> QuerySet[Course]:
    if user.is_superuser:
        return Course.objects.all()
    return Course.objects.filter(pk__in=seats_of(user).filter(role=Role.INSTRUCTOR).values("course"))


def require_role(actor: Actor, course: Course, *roles: Role) -> None:
    if actor is None or actor.is_superuser:
        return
    role = seats_of(actor).filter(course=course).values_list("role", flat=True).first()
    if role is None:
        raise NotFound(NO_SUCH_COURSE)
    if role not in roles:
        raise Forbidden(f"Only this course's {'staff' if Role.TA in roles else 'instructors'} can do that.")


def require_administrator(actor: Actor) -> None:
    if actor is not None and not actor.is_superuser:
        raise Forbidden("Only a site administrator can do that.")


def course_for(actor: Actor, slug: str, *roles: Role) -> Course:
    """The course in which the actor holds one of these roles."""
    course = Course.objects.filter(slug=slug).first()
    if course is None:
        raise NotFound(NO_SUCH_COURSE if actor else f"There is no course {slug!r}. Make it with create_course.")
    require_role(actor, course, *roles)
    return course


def sections_limiting(actor: Actor, course: Course) -> list[int]:
    """The sections that a teaching assistant is limited to. None means no limit."""
    if actor is None or actor.is_superuser:
        return []
    limits = Section.objects.filter(course=course, assistants__user=actor, assistants__role=Role.TA)
    return list(limits.values_list("pk", flat=True))


def students_seen_by(actor: Actor, course: Course) -> QuerySet[Enrollment]:
    """Every page, export and change that concerns students starts from here. The caller has checked the role."""
    students = course.seats.filter(role=Role.STUDENT, dropped=False)
    if sections := sections_limiting(actor, course):
        students = students.filter(section__in=sections)
    return students.order_by(Lower(Coalesce(NullIf("family_name", Value("")), "name")), "name", "id")


def student_for(actor: Actor, course: Course, pk: int) -> Enrollment:
    require_role(actor, course, *STAFF)
    if seat := students_seen_by(actor, course).filter(pk=pk).first():
        return seat
    raise NotFound("There is no such student among yours.")


def sections_seen_by(actor: Actor, course: Course) -> QuerySet[Section]:
    limits = sections_limiting(actor, course)
    return course.sections.filter(pk__in=limits) if limits else course.sections.all()


def has_role(actor: Actor, course: Course, *roles: Role) -> bool:
    return actor is None or actor.is_superuser or seats_of(actor).filter(course=course, role__in=roles).exists()
