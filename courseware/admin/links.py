"""Links from admin's pages to each other and to the site."""

from urllib.parse import urlencode

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils.html import format_html_join

from courseware.admin.scoped import Link
from courseware.models import Course, Role, User
from courseware.roles import seats_of


def admin_link(label: str, route: str, **query: object) -> Link:
    return Link(label, f"{reverse(f'admin:{route}')}?{urlencode(query)}")


def gradebook_link(course: Course) -> Link:
    return Link("Gradebook", reverse("gradebook", args=[course.slug]))


def has_seat(user: User, course_path: str) -> Exists:
    """A course's own pages need a seat in it, which a site administrator may lack."""
    return Exists(seats_of(user).filter(course=OuterRef(course_path)))


def enrol_yourself_link(purpose: str, user: User, course: Course) -> Link:
    seat = {"course": course.pk, "user": user.pk, "role": Role.INSTRUCTOR, "name": user.get_full_name() or user}
    return admin_link(f"Enrol yourself to {purpose}", "courseware_enrollment_add", **seat)


def as_html(links: list[Link]) -> str:
    return format_html_join(" · ", '<a href="{1}">{0}</a>', links)
