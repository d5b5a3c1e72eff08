"""What a roster would change, and changing it."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db import transaction

from courseware import audit
from courseware.models import Course, Enrollment, Role, Section
from courseware.refusals import Conflict
from courseware.roles import Actor, require_role
from courseware.rosters.matching import key_of, match
from courseware.rosters.reading import IDENTIFIERS, Person, Roster
from courseware.signals import seats_moved

DETAILS = ("name", "family_name", *IDENTIFIERS)


@dataclass(frozen=True)
class Change:
    seat: Enrollment
    details: dict[str, tuple[str, str]]
    """Each field's value before and after."""


@dataclass(frozen=True)
class Plan:
    skipped: list[tuple[int, str]]
    added: list[Person] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)
    unchanged: list[Enrollment] = field(default_factory=list)
    missing: list[Enrollment] = field(default_factory=list)

    @property
    def stamp(self) -> str:
        changes = [(change.seat.pk, change.details) for change in self.changed]
        return hashlib.sha256(repr([self.added, changes, [seat.pk for seat in self.missing]]).encode()).hexdigest()


def plan_for(*, actor: Actor, course: Course, roster: Roster) -> Plan:
    require_role(actor, course, Role.INSTRUCTOR)
    seats = list(course.seats.order_by("id"))
    sections = dict(course.sections.values_list("pk", "name"))
    names = {name.lower() for name in (*sections.values(), *(person.section for person in roster.people))}
    matched, plan = match(roster.people, seats), Plan(list(roster.skipped))
    for person in roster.people:
        person = replace(person, section=_one_section(person.section, names))
        if not (seat := matched.get(person.row)):
            plan.added.append(person)
        elif seat.is_staff or seat.dropped:
            why = "is on the staff" if seat.is_staff else "was dropped. Bring them back under Enrolments"
            plan.skipped.append((person.row, f"{seat.name} {why}."))
        elif details := _differences(seat, sections.get(seat.section_id or 0, ""), person):
            plan.changed.append(Change(seat, details))
        else:
            plan.unchanged.append(seat)
    listed = {seat.pk for seat in matched.values()}
    plan.missing.extend(seat for seat in seats if seat.pk not in listed and not seat.is_staff and not seat.dropped)
    plan.skipped.sort()
    return plan


@transaction.atomic
def import_roster(
    *, actor: Actor, course: Course, roster: Roster, drop_missing: bool = False, previewed: str = "", now: datetime
) -> Plan:
    """All of it or none. With `previewed`, a plan's stamp, it does exactly what that preview showed."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)
    plan = plan_for(actor=actor, course=course, roster=roster)
    if previewed and previewed != plan.stamp:
        raise Conflict("This is not what the preview showed, so nothing was imported. Look it over again.")
    moved = [change for change in plan.changed if "section" in change.details]
    sections = _sections(course, [*(p.section for p in plan.added), *(c.details["section"][1] for c in moved)])
    for change in plan.changed:
        for name, (_, value) in change.details.items():
            setattr(change.seat, name, sections[value.lower()] if name == "section" else value)
    # An upsert is many times quicker than `bulk_update`, and writes only these fields.
    seats, fields = [change.seat for change in plan.changed], [*DETAILS, "section"]
    Enrollment.objects.bulk_create(seats, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    Enrollment.objects.bulk_create(_new_seat(course, person, sections) for person in plan.added)
    dropped = plan.missing if drop_missing else []
    course.seats.filter(pk__in=[seat.pk for seat in dropped]).update(dropped=True)
    if moved:
        seats_moved.send(Enrollment, course=course, seats=[change.seat.pk for change in moved], now=now)
    if plan.added or plan.changed or dropped:
        students = {str(change.seat.pk): f"{change.seat}, changed: {change.details}" for change in plan.changed}
        students |= {id: f"{name}, dropped" for id, name in audit.listed(dropped).items()}
        audit.record(actor, "imported roster", course, course=course, at=now, added=len(plan.added), students=students)
    return plan


def _one_section(name: str, known: set[str]) -> str:
    """Canvas and Moodle join the sections of someone who is in several. The first is kept."""
    parts = re.split(r",? and |, ", name)
    return parts[0] if all(part.lower() in known for part in parts) else name


def _differences(seat: Enrollment, section: str, person: Person) -> dict[str, tuple[str, str]]:
    """A blank in the file erases nothing."""
    before = {**{name: getattr(seat, name) for name in DETAILS}, "section": section}
    pairs = {name: (old, getattr(person, name)) for name, old in before.items()}
    return {
        name: (old, new)
        for name, (old, new) in pairs.items()
        if new
        and new != old
        and (name in ("name", "family_name") or key_of(name, new) != key_of(name, old) or len(new) > len(old))
    }


def _sections(course: Course, names: list[str]) -> dict[str, Section]:
    sections = {section.name.lower(): section for section in course.sections.all()}
    new = {
        name.lower(): Section(course=course, name=name)
        for name in reversed(names)
        if name and name.lower() not in sections
    }
    Section.objects.bulk_create(new.values())
    return sections | new


def _new_seat(course: Course, person: Person, sections: dict[str, Section]) -> Enrollment:
    details = {name: getattr(person, name) for name in DETAILS}
    details["name"] = (person.name or person.login or person.email or person.student_id or person.lms_id)[:200]
    return Enrollment(course=course, section=sections.get(person.section.lower()), **details)
