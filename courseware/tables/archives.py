"""Looks inside an .xlsx file before the Excel reader does, which would hold all of a sheet in memory."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from courseware.refusals import Invalid
from courseware.tables import limits

SIGNATURE = b"PK"
ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeError)
CHUNK = 2**20
SHEET = re.compile(rb"<(\w+:)?worksheet[\s>]")
ROW_END = re.compile(rb"</(?:\w+:)?row>")
# A cell that is only formatted closes its own tag, and takes no room.
FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)(\d{1,20})["'][^>/]*>""")


def beginnings(data: bytes, *, rows: int) -> bytes:
    """The same workbook with each sheet cut short, so that a header costs the same however long its table is."""
    short = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(short, "w") as copy:
        _check_contents(archive)
        for name in dict.fromkeys(archive.namelist()):
            if sheet := _sheet_tag(archive, name):
                copy.writestr(name, _first_rows(archive, name, rows, prefix=sheet[1] or b""))
            elif name.lower().endswith((".xml", ".rels")) and not re.search("calcChain|pivotCache", name):
                copy.writestr(name, archive.read(name))
    check_extents(short.getvalue())
    return short.getvalue()


def check_extents(data: bytes) -> None:
    """One value far from the rest would make the reader allocate every cell between them, and abort the process."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if _sheet_tag(archive, name):
                _check_extent(_chunks(archive, name))


def _check_extent(chunks: Iterator[bytes]) -> None:
    height = width = 0
    for chunk in chunks:
        if cells := FILLED_CELL.findall(chunk):
            letters, numbers = zip(*cells, strict=True)
            width = max(width, *map(_column_number, set(letters)))
            height = max(height, *map(int, set(numbers)))
        if height * width > limits.MAX_SHEET_CELLS:
            raise Invalid(
                f"A sheet reaches row {height:,} and column {width:,}, and the limit is "
                f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells, or save the table as CSV."
            )


def _check_contents(archive: zipfile.ZipFile) -> None:
    if "xl/workbook.xml" not in (name.lower().replace("\\", "/") for name in archive.namelist()):
        raise Invalid("This kind of file cannot be read. Unzip it if it is an archive, or save it as .xlsx or CSV.")
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNZIPPED_BYTES:
        limit = limits.MAX_UNZIPPED_BYTES // 10**6
        raise Invalid(f"The workbook holds more than {limit:,} MB once unzipped. Save the table as CSV.")


def _sheet_tag(archive: zipfile.ZipFile, name: str) -> re.Match[bytes] | None:
    with archive.open(name) as member:
        return SHEET.search(member.read(4096))


def _chunks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """The member in pieces, each of which ends with a whole tag."""
    with archive.open(name) as member:
        rest = b""
        while piece := member.read(CHUNK):
            whole, bracket, rest = (rest + piece).rpartition(b">")
            if len(rest) > CHUNK:
                raise zipfile.BadZipFile
            yield whole + bracket


def _first_rows(archive: zipfile.ZipFile, name: str, rows: int, *, prefix: bytes) -> bytes:
    pieces: list[bytes] = []
    for chunk in _chunks(archive, name):
        for row_end in ROW_END.finditer(chunk):
            rows -= 1
            if not rows:
                return b"".join([*pieces, chunk[: row_end.end()], b"</%bsheetData></%bworksheet>" % (prefix, prefix)])
        pieces.append(chunk)
    return b"".join(pieces)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = number * 26 + letter - ord("A") + 1
    return number
