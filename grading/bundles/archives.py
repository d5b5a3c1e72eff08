"""A bundle as a zip file of JSON, Markdown and attachments."""

import io
import json
import math
import zipfile
from datetime import datetime
from typing import Annotated, Self, TypeVar

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, ValidationError, model_validator

from courseware import audit, zips
from courseware.models import Course, Role
from courseware.refusals import Invalid, TooLarge
from courseware.roles import Actor, require_role
from courseware.tables.archives import ERRORS
from grading.bundles.gathering import Bundle, bundle_of
from grading.bundles.manifest import Line, Manifest, Part
from labs.contents import attachment_from
from labs.format import data_files, parser
from labs.formulas.values import Table

MAX_BYTES = 100_000_000
MAX_MANIFEST = 10_000_000
MAX_CELLS = 5 * data_files.MAX_CELLS
MANIFEST = "course.json"
# So that the same content gives the same bytes.
EPOCH = (1980, 1, 1, 0, 0, 0)

Model = TypeVar("Model", bound=BaseModel)
Numbers = Annotated[list[FiniteFloat | None], Field(strict=True, fail_fast=True)]
Texts = Annotated[list[Annotated[str, Field(pattern=r"^[^\x00]*$")]], Field(fail_fast=True)]


class TableFile(Part):
    columns: Annotated[dict[Line, Annotated[Numbers | Texts, Field(union_mode="left_to_right")]], Field(min_length=1)]
    hidden: list[Line]

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        rows, *others = {len(cells) for cells in self.columns.values()}
        if others or not 0 < rows <= data_files.MAX_ROWS or rows * len(self.columns) > data_files.MAX_CELLS:
            raise ValueError("its columns differ in length, or it is empty or too large")
        return self

    def table(self) -> Table:
        columns = {
            name: np.array(c, dtype=object if isinstance(c[0], str) else float) for name, c in self.columns.items()
        }
        return Table(columns, hidden=frozenset(self.hidden))


def export_course(*, actor: Actor, course: Course, now: datetime) -> bytes:
    require_role(actor, course, Role.INSTRUCTOR)
    data = zipped(bundle_of(course))
    audit.record(actor, "exported content", course, course=course, at=now)
    return data


def zipped(bundle: Bundle) -> bytes:
    files: dict[str, str | bytes] = {MANIFEST: bundle.manifest.model_dump_json(indent=2)}
    files |= {f"labs/{slug}.md": text for slug, text in bundle.labs.items()}
    files |= {f"drafts/{slug}.md": text for slug, text in bundle.drafts.items()}
    files |= {f"tables/{digest}.json": _as_json(table) for digest, table in bundle.tables.items()}
    files |= {f"attachments/{digest}": one.data for digest, one in bundle.attachments.items()}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name, EPOCH), files[name], zipfile.ZIP_DEFLATED)
    zips.opened(data := file.getvalue(), MAX_BYTES).close()
    return data


def unzipped(data: bytes) -> Bundle:
    try:
        with zips.opened(data, MAX_BYTES) as archive:
            return _Reader(archive).bundle()
    except (*ERRORS, OSError):
        raise Invalid("This is not a whole zip file. Export the course again.") from None


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive, self.cells = archive, 0
        # Someone who unzips it and zips the folder again puts everything one level down.
        tops = [name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST]
        if not tops:
            raise Invalid(f"This zip has no {MANIFEST}, so it is not an exported course.")
        self.top = min(tops, key=len).removesuffix(MANIFEST)

    def bundle(self) -> Bundle:
        manifest = self._model(Manifest, MANIFEST, self._read(MANIFEST, MAX_MANIFEST))
        return Bundle(
            manifest,
            {lab.slug: self._text(f"labs/{lab.slug}.md") for lab in manifest.labs},
            {draft.slug: self._text(f"drafts/{draft.slug}.md") for draft in manifest.drafts},
            {digest: self._table(f"tables/{digest}.json") for digest in manifest.tables},
            {d: attachment_from(self._read(f"attachments/{d}", MAX_BYTES)) for d in manifest.attachments},
        )

    def _read(self, name: str, most: int) -> bytes:
        try:
            member = self.archive.getinfo(self.top + name)
        except KeyError:
            raise Invalid(f"The archive lacks {name}.") from None
        if member.file_size > most:
            raise TooLarge(f"In the archive, {name} is over {most // 10**6} MB.")
        with self.archive.open(member) as file:
            return file.read(member.file_size)

    def _text(self, name: str) -> str:
        return parser.storable(parser.decode(self._read(name, parser.MAX_BYTES)))

    def _table(self, name: str) -> Table:
        data = self._read(name, 3 * data_files.MAX_BYTES)
        # Commas bound the cells before any is parsed. Text can hold some too.
        self.cells += (commas := data.count(b","))
        if commas > 2 * data_files.MAX_CELLS or self.cells > MAX_CELLS:
            raise TooLarge(f"An archive can hold {MAX_CELLS:,} cells, and {data_files.MAX_CELLS:,} in one table.")
        return self._model(TableFile, name, data).table()

    def _model(self, model: type[Model], name: str, data: bytes) -> Model:
        try:
            return model.model_validate_json(data)
        except ValidationError as error:
            first = error.errors(include_input=False)[0]
            if first["loc"] == ("format",) and first["type"] != "missing":
                raise Invalid("This archive is from a later release of Baserate. Upgrade this site first.") from None
            raise Invalid(
                f"In {name}, at {'.'.join(map(str, first['loc']))[:100] or 'the top'}: {first['msg']}."
            ) from None


def _as_json(table: Table) -> str:
    def listed(cells: np.ndarray) -> list:
        return cells.tolist() if cells.dtype == object else [None if math.isnan(x) else x for x in cells.tolist()]

    columns = {name: listed(cells) for name, cells in table.columns.items()}
    return json.dumps({"columns": columns, "hidden": sorted(table.hidden)}, ensure_ascii=False, separators=(",", ":"))
