"""Writes grades into an LMS's own file, which has its ids. A cell with no grade to give is left as it was."""

import codecs
import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from courseware import audit, spreadsheets
from courseware.models import Course
from courseware.refusals import Invalid
from courseware.roles import STAFF, Actor, require_role, students_seen_by
from courseware.rosters import reading
from courseware.rosters.matching import match
from courseware.spreadsheets import Figure
from courseware.tables.decoding import decode
from courseware.tables.reading import WORKBOOK_SIGNATURES
from courseware.tables.separators import split_head
from grading import gradebook
from grading.exports.cells import EXCUSED, figure, writer
from labs.models import Lab

NUMBER = re.compile(r"-?\d+([.,]\d+)?")
STATED_MOST = re.compile(r"(?:MaxPoints:|Total Pts: ?)(\d+(?:[.,]\d+)?)")
# Canvas's id, Moodle's kind and display type, Brightspace's suffix, and Blackboard's points and id.
DECORATION = re.compile(r" \((\d+|Real)\)$|^(Assignment|Quiz|External tool): | Points Grade.*| ?\[Total Pts.*| ?\|\d+$")


@dataclass(frozen=True)
class Filled:
    content: bytes
    written: int
    strangers: list[str]
    """In the file, but not among these students."""
    absent: list[str]
    """Among these students, but not in the file."""
    notes: list[str] = field(default_factory=list)


class LmsFile:
    def __init__(self, data: bytes) -> None:
        if data.startswith(WORKBOOK_SIGNATURES):
            raise Invalid(
                "This is an Excel workbook, which an LMS does not import. Download the CSV or text file instead."
            )
        table = reading.table_of(data)
        self.roster, text = reading.roster_in(table), (decode(data) or "").replace("\0", " ")
        self.ending = "\r\n" if "\r\n" in text else "\n"
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.separator = split_head(text, None).separator
        self.rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=self.separator))
        self.headings = self.rows[table.header_row - 1]
        marks = {"utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-8-sig": (codecs.BOM_UTF8,)}
        self.encoding = next((name for name, starts in marks.items() if data.startswith(starts)), "utf-8")
        self.possible = next((row for row in self.rows if row and row[0].strip() == "Points Possible"), [])

    @property
    def columns(self) -> dict[int, str]:
        """By place, those that do not say who a row is."""
        taken = {*self.roster.mapping.values(), "", "End-of-Line Indicator"}
        return {place: name for place, name in enumerate(self.headings) if " ".join(name.split()) not in taken}

    def guess(self, lab: Lab) -> int | None:
        """Only a column that has the lab's very title or slug, since a wrong guess would overwrite other grades."""
        names = {lab.title.casefold(), lab.slug.casefold()}
        found = [place for place, name in self.columns.items() if DECORATION.sub("", name.strip()).casefold() in names]
        return found[0] if len(found) == 1 else None

    def most(self, place: int) -> Decimal | None:
        stated = STATED_MOST.search(self.headings[place])
        text = stated[1] if stated else "".join(self.possible[place : place + 1]).strip()
        return Decimal(text.replace(",", ".")) or None if NUMBER.fullmatch(text) else None

    def written_out(self, rows: list[list[str]]) -> bytes:
        # Blackboard quotes every cell. Moodle's "-" and a negative number are no formulas.
        quoting = csv.QUOTE_ALL if any("Total Pts" in name for name in self.headings) else csv.QUOTE_MINIMAL
        kept = ([Figure(cell) if cell == "-" or NUMBER.fullmatch(cell) else cell for cell in row] for row in rows)
        return spreadsheets.as_csv(kept, delimiter=self.separator, lineterminator=self.ending, quoting=quoting).encode(
            self.encoding
        )


def fill(*, actor: Actor, course: Course, file: LmsFile, places: Mapping[Lab, int]) -> Filled:
    require_role(actor, course, *STAFF)
    if len(set(places.values())) < len(places):
        raise Invalid("Two labs cannot go into one column.")
    seats = students_seen_by(actor, course)
    matched, book = match(file.roster.people, list(seats)), gradebook.read(course, seats, list(places))
    rows, written, notes = [list(row) for row in file.rows], 0, []
    has_commas = any(re.fullmatch(r"\d+,\d+", cell) for cell in file.possible)
    for lab, place in places.items():
        out_of, before = file.most(place) or lab.out_of, written
        write = writer(out_of, {EXCUSED: "EX"} if "lms_id" in file.roster.mapping else {})
        for number, seat in matched.items():
            if text := write(book.cells.get((seat.pk, lab.pk))):
                row = rows[number - 1]
                row += [""] * (len(file.headings) - len(row))
                row[place], written = text.replace(".", ",") if has_commas else text, written + 1
        scaled = f", scaled from {figure(lab.out_of)} to the file’s {figure(out_of)} points" * (out_of != lab.out_of)
        notes.append(f"{lab}: {written - before} of {len(matched)} grades{scaled}.")
    strangers = [f"{person.name} (row {person.row})" for person in file.roster.people if person.row not in matched]
    listed = {seat.pk for seat in matched.values()}
    absent = [student.name for student in book.students if student.seat_id not in listed]
    return Filled(file.written_out(rows), written, strangers, absent, notes)


def record_download(actor: Actor, course: Course, places: Mapping[Lab, int], now: datetime) -> None:
    audit.record(
        actor, "exported grades", course, course=course, at=now, layout="filled in", labs=[lab.slug for lab in places]
    )
