"""Finds or makes the seat of each of a platform's people."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from functools import cached_property

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from courseware.models import Enrollment, Role
from courseware.seats import save_seat
from grading.lti.messages import Person
from grading.lti.models import Identity, Link, Member, Passback

Key = tuple[str, str]


def keys_of(person: Person | Enrollment) -> set[Key]:
    """What a roster and a platform can both know someone by. Some list the address as the login."""
    addresses = {("email", text.lower()) for text in (person.email, getattr(person, "login", "")) if "@" in text}
    return addresses | ({("id", person.student_id)} if person.student_id else set())


class Seating:
    """Use it while holding the course's turn."""

    def __init__(self, link: Link, now: datetime, shared: Collection[Key] = ()) -> None:
        """`shared` holds the keys that several of the platform's people have, which name nobody."""
        self.link, self.now, self.shared = link, now, shared

    def find(self, person: Person) -> Enrollment | None:
        """The seat of an account that is known to be theirs, or else that they are listed on, or else the roster's."""
        seats, platform = self.link.course.seats, self.link.platform_id
        accounts = Identity.objects.filter(platform=platform, subject=person.subject).values("user")
        others = self.link.members.exclude(subject=person.subject).values("seat")
        listed = Member.objects.filter(
            link__course=self.link.course_id, link__platform=platform, subject=person.subject
        )
        member = listed.select_related("seat").first()
        if member and member.seat.user_id:
            return member.seat
        own = seats.filter(user__in=accounts).exclude(pk__in=others).first()
        return own or (member.seat if member else self._on_roster(person))

    def place(self, person: Person, seat: Enrollment | None) -> Member:
        """List them on this seat, or on a new one. They have a role."""
        role = person.role or Role.STUDENT
        seat = seat or save_seat(actor=None, seat=self._new_seat(person, role), now=self.now)
        # A seat that nobody holds must give no more than the platform does.
        member, is_new = self.link.members.get_or_create(
            subject=person.subject, defaults={"seat": seat, "role": role if seat.user_id else seat.role}
        )
        if is_new:
            Passback.objects.bulk_create(Passback(column=one, member=member) for one in self.link.columns.all())
        # Dropped by a sync, of this link or of the one for their earlier section.
        is_back = seat.dropped and (member.has_left or (is_new and seat.lms_members.filter(has_left=True).exists()))
        if member.role != role or is_back:
            seat.role, seat.dropped = role if member.role != role else seat.role, seat.dropped and not is_back
            save_seat(actor=None, seat=seat, now=self.now)
        if (member.role, member.has_left, member.seat_id) != (role, False, seat.pk):
            member.role, member.has_left, member.seat = role, False, seat
            member.save()
        return member

    def _on_roster(self, person: Person) -> Enrollment | None:
        named = {seat for key in keys_of(person) if key not in self.shared for seat in self._unlisted[key]}
        fitting = [
            seat
            for seat in named
            if seat.is_staff == (person.role != Role.STUDENT)
            and (not seat.student_id or person.student_id in ("", seat.student_id))
        ]
        if len(fitting) != 1:
            return None
        for key in keys_of(fitting[0]):
            self._unlisted[key].remove(fitting[0])
        return fitting[0]

    @cached_property
    def _unlisted(self) -> dict[Key, list[Enrollment]]:
        listed = Member.objects.filter(link__course=self.link.course_id, link__platform=self.link.platform_id)
        by_key = defaultdict(list)
        for seat in self.link.course.seats.exclude(pk__in=listed.values("seat")).exclude(user__is_superuser=True):
            for key in keys_of(seat):
                by_key[key].append(seat)
        return by_key

    def _new_seat(self, person: Person, role: Role) -> Enrollment:
        seat = Enrollment(course=self.link.course, role=role, name=person.full_name, family_name=person.family_name)
        seat.student_id = person.student_id[:64]
        with suppress(ValidationError):
            validate_email(person.email)
            seat.email = person.email
        return seat
