"""The people in a roster file. Every row becomes a person, is listed as skipped, or stops the import by name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from courseware.refusals import Invalid
from courseware.rosters import columns
from courseware.tables import Table, read_table
from courseware.tables.wording import listed, quoted

MAX_PEOPLE = 50_000
IDENTIFIERS = ("student_id", "lms_id", "login", "email")
LONGEST = {"name": 200, "family_name": 200, "student_id": 64, "lms_id": 128, "login": 150, "email": 254, "section": 200}
NOTHING = {"-", "n/a", "#n/a"}
STAFF_ROLE = re.compile(r"teach|instructor|\bta\b|assistant|grader|observer|designer|manager|tutor|lecturer", re.I)
SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.I)


@dataclass(frozen=True)
class Person:
    row: int
    name: str
    family_name: str
    student_id: str
    lms_id: str
    login: str
    email: str
    section: str


@dataclass(frozen=True)
class Roster:
    mapping: dict[str, str]
    people: list[Person]
    skipped: list[tuple[int, str]]
    """Each row's number, and why."""


def table_of(data: bytes) -> Table:
    return read_table(data, max_rows=MAX_PEOPLE, as_shown=True)


def roster_in(table: Table, mapping: Mapping[str, str] | None = None) -> Roster:
    fields = columns.chosen(table.names, mapping or {})
    if not fields.keys() - {"section", "role"}:
        raise Invalid(
            f"No column looks like a name, an ID, a login or an e-mail. Choose them from: {listed(table.names)}."
        )
    cells = {field: [_tidy(text, field) for text in table[name].texts()] for field, name in fields.items()}
    has_identifiers = any(any(cells.get(field, ())) for field in IDENTIFIERS)
    has_names = bool(fields.keys() & {"name", "given", "family"})
    roster, seen = Roster(fields, [], []), dict[Person, int]()
    for row, *texts in zip(table.rows.tolist(), *cells.values(), strict=True):
        given = dict.fromkeys(columns.FIELDS, "") | dict(zip(cells, texts, strict=True))
        person = _person(row, given)
        reason = _why_not(person, given["role"], has_identifiers=has_identifiers, has_names=has_names)
        if not reason and (first := seen.setdefault(replace(person, row=0), row)) != row:
            reason = f"It repeats row {first}."
        if reason:
            roster.skipped.append((row, reason))
        else:
            roster.people.append(_checked(person, fields))
    if not roster.people:
        raise Invalid(f"There is nobody under the column names in row {table.header_row}.")
    return roster


def _tidy(text: str, field: str) -> str:
    text = " ".join(text.split())
    # Brightspace marks an id as text with #, and a spreadsheet with ="..." or an apostrophe.
    text = wrapped[1] if (wrapped := re.fullmatch(r'="(.*)"', text)) else text
    text = re.sub("^[#']", "", text) if field in IDENTIFIERS else text
    # A column of ids with a blank in it comes back from pandas as decimals.
    text = re.sub(r"^(\d+)\.0+$", r"\1", text) if field in ("student_id", "lms_id") else text
    return "" if text.lower() in NOTHING else text


def _person(row: int, given: dict[str, str]) -> Person:
    name, family = " ".join(filter(None, [given["given"], given["family"]])), given["family"]
    if given["name"]:
        name = given["name"]
        match [part.strip() for part in name.split(",")]:
            case [last, first] if first and not SUFFIX.fullmatch(first):
                name, family = f"{first} {last}", last
            case [last, first, suffix] | [last, suffix, first] if SUFFIX.fullmatch(suffix):
                name, family = f"{first} {last}, {suffix}", f"{last}, {suffix}"
    login, email = given["login"], given["email"].removeprefix("mailto:").lower()
    # At some campuses the login is the e-mail address, and Canvas exports no other.
    if not email and re.fullmatch(r".+@.+\..+", login):
        login, email = "", login.lower()
    return Person(row, name, family, given["student_id"], given["lms_id"], login, email, given["section"])


def _why_not(person: Person, role: str, *, has_identifiers: bool, has_names: bool) -> str:
    is_identified = any(getattr(person, field) for field in IDENTIFIERS)
    if person.name.lower() == "points possible":
        return "It holds the points possible."
    is_canvas_test = not person.student_id and (
        person.name == "Test Student" or re.fullmatch("[0-9a-f]{40}", person.login)
    )
    if is_canvas_test or person.login.endswith("_previewuser"):
        return "It is the platform’s test student."
    if STAFF_ROLE.search(role):
        return f"{person.name} is listed as {role}."
    if not person.name and not (is_identified and (not has_names or "@" in person.email or person.login)):
        return "It has no name."
    return f"{quoted(person.name)} has no ID, login or e-mail." if has_identifiers and not is_identified else ""


def _checked(person: Person, fields: Mapping[str, str]) -> Person:
    def refusal(field: str, problem: str) -> Invalid:
        return Invalid(f"Row {person.row}, column {quoted(fields.get(field, field))}: {problem}.", row=person.row)

    for field, longest in LONGEST.items():
        if len(getattr(person, field)) > longest:
            raise refusal(field, f"it has more than {longest} characters")
    if re.fullmatch(r"\d([.,]\d+)?e\+\d+", person.student_id, re.I):
        raise refusal("student_id", f"a spreadsheet has rounded the ID to {person.student_id}. Download the file again")
    if person.email:
        try:
            validate_email(person.email)
        except ValidationError:
            raise refusal("email", f"{quoted(person.email)} is not an e-mail address") from None
    return person
