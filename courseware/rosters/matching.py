"""Finds the seat that a row of a file means."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from courseware.models import Enrollment
from courseware.refusals import Invalid
from courseware.rosters.reading import IDENTIFIERS, Person


def key_of(field: str, value: str) -> str:
    """Letter case never tells two people apart, nor do the leading zeros that a spreadsheet drops."""
    return (value.lstrip("0") or value if field == "student_id" else value).casefold()


def match(people: Sequence[Person], seats: Sequence[Enrollment]) -> dict[int, Enrollment]:
    """By row number. Raises `Invalid` where a row could be two seats, or two rows are one person."""
    known: dict[tuple[str, str], set[Enrollment]] = defaultdict(set)
    for seat in seats:
        for key in _keys(seat):
            known[key].add(seat)
    rows: dict[object, int] = {}
    found: dict[int, Enrollment] = {}
    for person in people:
        candidates = {seat for key in _keys(person) for seat in known.get(key, ())}
        if len(candidates) > 1:
            raise Invalid(f"Row {person.row} matches more than one seat: {' and '.join(sorted(map(str, candidates)))}.")
        for same in [*_keys(person), *candidates]:
            if (first := rows.setdefault(same, person.row)) != person.row:
                raise Invalid(f"Rows {first} and {person.row} are the same person, with different details. Keep one.")
        if candidates:
            found[person.row] = candidates.pop()
    return found | _by_name([p for p in people if p.row not in found], [s for s in seats if s not in rows])


def _keys(who: Person | Enrollment) -> list[tuple[str, str]]:
    keys = [(field, key_of(field, value)) for field in IDENTIFIERS if (value := getattr(who, field))]
    # A login that is an e-mail address is the same person under either heading.
    return [("email" if field == "login" and "@" in key else field, key) for field, key in keys]


def _by_name(people: Sequence[Person], seats: Sequence[Enrollment]) -> dict[int, Enrollment]:
    """For two files with no kind of identifier in common. The name must be one of a kind on both sides."""
    seats = [seat for seat in seats if not seat.joined_by_code]
    in_file, in_course = (Counter(who.name.casefold() for who in side) for side in (people, seats))
    named = {seat.name.casefold(): seat for seat in seats}
    return {
        person.row: named[name]
        for person in people
        if in_file[name := person.name.casefold()] == in_course[name] == 1
        and not any(getattr(person, field) and getattr(named[name], field) for field in IDENTIFIERS)
    }
