"""Where to find the tables and attachments that a lab's text names but does not hold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from courseware.refusals import Invalid
from labs.formulas.values import Table
from labs.problems import Problem

if TYPE_CHECKING:
    from labs.format.attachments import Attachment

T = TypeVar("T")


@dataclass(frozen=True)
class Sources:
    tables: Mapping[str, Table] = field(default_factory=dict)
    """By `./` and a file's name, or by the name of a table of the lab's that it replaces."""
    folder: Path | None = None
    attachments: Mapping[str, "Attachment"] = field(default_factory=dict)
    is_on_site: bool = False
    """Whether the author would upload a missing file, and not put it beside the lab's own."""

    def read(self, name: str, line: int, *, most: int, make: Callable[[bytes], T], how_to_upload: str) -> T:
        """What `make` gives for a file in the folder, of which it gets at most `most` bytes and one more."""
        try:
            folder = self.folder and self.folder.resolve()
            path = folder and (folder / name).resolve()
            if folder and path and not path.is_relative_to(folder):
                raise Problem(line, f"`{name}` is outside the lab’s own folder.")
            if not path or not path.is_file():
                advice = how_to_upload if self.is_on_site else "Put it in the lab’s folder."
                raise Problem(line, f"There is no file `{name}`. {advice}")
            with path.open("rb") as file:
                return make(file.read(most + 1))
        except (OSError, RuntimeError) as error:
            raise Problem(line, f"`{name}` cannot be read: {getattr(error, 'strerror', error)}.") from None
        except Invalid as refusal:
            raise Problem(line, f"In `{name}`: {refusal}") from None


NO_SOURCES = Sources()
