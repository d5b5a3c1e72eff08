"""A lab's text with the stored tables and attachments that it may use: what a version holds, or would."""

from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, Self

from cachetools import LRUCache, cached

from analytics import datasets
from courseware.tables.archives import SIGNATURE
from labs.format import data_files
from labs.format.attachments import Attachment
from labs.format.pictures import picture_from
from labs.format.sources import Sources
from labs.formulas.values import Table, cells_in
from labs.models import LabVersion
from labs.notebooks.exports import notebook_from

LIBRARY = Path(__file__).with_name("library")


@dataclass(frozen=True)
class Content:
    """The fields are those of a `LabVersion`."""

    source: str
    tables: dict[str, str] = field(default_factory=dict)
    attachments: dict[str, list[Any]] = field(default_factory=dict)
    bindings: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, version: LabVersion) -> Self:
        return cls(version.source, version.tables, version.attachments, version.bindings)

    @property
    def sources(self) -> Sources:
        """A pasted copy of a shipped lab finds that lab's data."""
        tables = {name: stored_table(digest) for name, digest in self.tables.items()}
        files = {name: Attachment(*one) for name, one in self.attachments.items()}
        return Sources(tables, LIBRARY, files, is_on_site=True)


@cached(LRUCache(2 * data_files.MAX_CELLS, getsizeof=cells_in), lock=Lock())
def stored_table(digest: str) -> Table:
    return data_files.unpacked(datasets.read(digest))


def attachment_from(data: bytes) -> Attachment:
    return notebook_from(data) if data.startswith(SIGNATURE) else picture_from(data)
