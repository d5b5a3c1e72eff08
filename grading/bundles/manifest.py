"""What `course.json` in an archive holds. A later release must still read every format that was written."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NaiveDatetime

MAX_LABS = 200

Line = Annotated[str, Field(max_length=500, pattern=r"^[^\x00]*$")]
Slug = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
SectionName = Annotated[Line, Field(min_length=1, max_length=200)]
Clock = Annotated[NaiveDatetime, Field(ge=datetime(2000, 1, 1), lt=datetime(2200, 1, 1))]  # noqa: DTZ001
Amount = Annotated[Decimal, Field(max_digits=8, decimal_places=2)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Dates(Part):
    """On the course's clock, so that shifting them by days keeps the hour across a clock change."""

    section: SectionName | None = None
    opens_at: Clock | None = None
    due_at: Clock | None = None
    closes_at: Clock | None = None


class Item(Part):
    block: Annotated[Line, Field(max_length=64)]
    words: Line
    points: Amount | None


class Binding(Part):
    dataset: Digest
    name: Line
    columns: dict[Line, Line]


class Settings(Part):
    uses_variants: bool
    worth: Amount | None
    counts: Line
    show_score: Line
    late_penalty: int
    marks_anonymously: bool


class Writing(Part):
    slug: Slug
    attachments: dict[Line, Digest] = {}


class LabEntry(Writing):
    tables: dict[Line, Digest] = {}
    bindings: dict[Line, Binding] = {}
    settings: Settings
    dates: list[Dates] = []
    rubric: Annotated[list[Item], Field(max_length=5_000)] = []


class Manifest(Part):
    format: Literal[1]
    title: Line
    summary: Line
    time_zone: Line
    tas_extend: bool
    sections: Annotated[list[SectionName], Field(max_length=1_000)]
    datasets: dict[Line, Digest]
    labs: Annotated[list[LabEntry], Field(max_length=MAX_LABS)]
    """In the course's order."""
    drafts: Annotated[list[Writing], Field(max_length=MAX_LABS)]

    @property
    def tables(self) -> set[str]:
        return {*self.datasets.values(), *(digest for lab in self.labs for digest in lab.tables.values())}

    @property
    def attachments(self) -> set[str]:
        return {digest for one in [*self.labs, *self.drafts] for digest in one.attachments.values()}
